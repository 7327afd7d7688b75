"""What the page says about one case: the decision, the explanation and what to ask next."""

import math
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from bnbuild.maths.inference import encode, query
from bnbuild.maths.network import Network
from bnbuild.wording import percent_text
from elicitation.errors import InputError
from validation.explorer.forms import Case, entry_for
from validation.explorer.queries.probabilities import (
    CompiledNetwork,
    StateProbability,
    chances_of,
    interval_of,
    treatments_of,
)
from validation.maths.advice import decide_case, next_questions, ranks_treatments
from validation.maths.decision import Decision, DecisionPolicy, Flag, Score
from validation.maths.explanation import SLIGHT, Support, support
from validation.maths.shown import LEVELS, condition_name, in_category
from validation.wording import chance_text, listed, reads_as_over, support_text
from variables.maths.definitions import Category

NAMED = 3
PRINTED = 10  # Rows of a list that fit on a one-page summary.


@dataclass(frozen=True)
class RaisedFlag:
    action: str
    condition: str
    text: str
    place: tuple[str, str]  # Its variable and state.


def _worded(
    prepared: CompiledNetwork, score: Score | None, decision: Decision, findings: dict[str, str]
) -> dict[str, Any]:
    network = prepared.network
    return {
        "score": decision.score,
        "places": _places(score, decision.score),
        "action": decision.action,
        "flags": [
            RaisedFlag(
                f.advice,
                condition_name(network, *f.place),
                _flag_text(network, f, p),
                f.place,
            )
            for f, p in decision.raised
        ],
        "waits": bool(score) and not findings,
        **(_about_score(prepared, score, findings) if score and findings else {}),
    }


def prevalence_texts(network: Network, rule: DecisionPolicy) -> list[str]:
    return [
        f"{condition_name(network, *place)} {percent_text(100 * share)}%"
        for place, share in rule.prevalences.items()
    ]


def _about_score(
    prepared: CompiledNetwork, score: Score, findings: dict[str, str]
) -> dict[str, Any]:
    case = encode(prepared.network, [findings])
    drawn = prepared.engine.posteriors(case, [score.variable], draws=prepared.draws)
    values = [score.values[state] for state in prepared.network[score.variable].states]
    return {
        "interval": interval_of(drawn.marginals[score.variable][drawn.possible] @ values),
        "steps": list(zip(score.actions[1:], score.cutoffs, strict=True)),
    }


def _places(score: Score | None, value: float | None) -> int:
    """Enough decimal places that rounding does not carry the score across a cut-off."""
    if score is None or value is None:
        return 2
    return next(
        (n for n in range(2, 12) if score.action(round(value, n)) == score.action(value)), 12
    )


def _flag_text(network: Network, flag: Flag, probability: float) -> str:
    if reads_as_over(probability, flag.threshold):
        text = _("%(name)s: %(chance)s, which is over the study's threshold of %(limit)s%%.")
    else:
        text = _("%(name)s: just over the study's threshold of %(limit)s%%.")
    return text % {
        "name": condition_name(network, flag.variable, flag.state),
        "chance": chance_text(probability),
        "limit": percent_text(100 * flag.threshold),
    }


@dataclass(frozen=True)
class HeatMapCell:
    level: int  # From −3, strongly opposes, to 3.
    text: str


def heat_map(
    support: Support,
    labels: Mapping[str, str],
    chances: Sequence[StateProbability],
    *,
    alone: bool,
    numbers: bool,
) -> list[tuple[str, list[HeatMapCell]]]:
    tables = support.alone if alone else support.given_others
    return [
        (labels[name], [_cell(tables[c.variable][row, c.state], numbers=numbers) for c in chances])
        for row, name in enumerate(support.findings)
    ]


def sentences(
    support: Support,
    labels: Mapping[str, str],
    chances: Sequence[StateProbability],
    flagged: Sequence[StateProbability],
) -> Iterator[str]:
    """The likeliest flagged condition, the likeliest of all, and the one that rose most."""
    leader = leading(chances)
    first = flagged[0] if flagged else leader
    if first is not leader:
        opening = _("%(name)s is flagged: %(now)s (before the findings, %(before)s).")
        yield " ".join([opening % _placeholders(first), *_drivers(support, labels, first)])
    opening = _(
        "The likeliest is %(name)s: %(now)s (before the findings, %(before)s)."
    ) % _placeholders(leader)
    yield " ".join([opening, *_drivers(support, labels, leader)])
    others = [c for c in chances if c is not leader and c is not first]
    risen = [c for c in others if c.present and c.now > max(2 * c.before, 0.01)]
    if risen:
        riser = max(risen, key=lambda chance: chance.now / chance.before)
        opening = _("%(name)s has risen from %(before)s to %(now)s.") % _placeholders(riser)
        yield " ".join([opening, *_drivers(support, labels, riser)])


def leading(chances: Sequence[StateProbability]) -> StateProbability:
    return max(chances, key=lambda chance: (chance.present, chance.now))


def _placeholders(chance: StateProbability) -> dict[str, str]:
    return {"name": chance.label, "now": chance.text, "before": chance.before_text}


def _drivers(
    support: Support, labels: Mapping[str, str], chance: StateProbability
) -> Iterator[str]:
    weights = support.given_others[chance.variable][:, chance.state]
    for sign, text in ((1, _("For it: %(findings)s.")), (-1, _("Against it: %(findings)s."))):
        rows = [row for row in (-sign * weights).argsort() if sign * weights[row] >= SLIGHT]
        if named := [f"“{labels[support.findings[row]]}”" for row in rows[:NAMED]]:
            yield text % {"findings": listed(named)}


def _cell(support: float, *, numbers: bool) -> HeatMapCell:
    if math.isnan(support):
        return HeatMapCell(0, support_text(support))
    size = bisect(LEVELS, abs(support))
    marks = ("+" if support > 0 else "\N{MINUS SIGN}") * size or "·"
    return HeatMapCell(size if support > 0 else -size, support_text(support) if numbers else marks)


def report(
    prepared: CompiledNetwork, rule: DecisionPolicy, case: Case, *, alone: bool, numbers: bool
) -> dict[str, Any]:
    try:
        query(prepared.engine, case.findings, ())  # Refuses impossible findings, naming them.
        chances = chances_of(prepared, case.findings, case.targets)
        treatments = in_category(prepared.network, Category.TREATMENT)
        decision = decide_case(prepared.engine, rule, case.findings)
        ranked = ranks_treatments(decision, case.findings)
        asked = next_questions(prepared.engine, rule, case.findings, case.targets, case.skipped)
        rows = treatments_of(prepared, case.findings, treatments, ranked=ranked)
        likeliest = sorted(chances, key=lambda chance: (not chance.present, -chance.now))
        return {
            "chances": chances,
            "leader": leading(chances) if chances else None,
            "treatments": rows,
            "ranked": ranked,
            "decision": _worded(prepared, rule.score, decision, case.findings),
            "questions": [entry_for(prepared.network, case, name) for name in asked],
            "unprinted_chances": [chance.label for chance in likeliest[PRINTED:]],
            "unprinted_treatments": [r.chance.label for r in rows[PRINTED:] if not r.not_advised],
            **_explained(prepared, case, chances, decision, alone=alone, numbers=numbers),
        }
    except InputError as error:
        return {"problems": error.problems}


def _explained(
    prepared: CompiledNetwork,
    case: Case,
    chances: list[StateProbability],
    decision: Decision,
    *,
    alone: bool,
    numbers: bool,
) -> dict[str, Any]:
    if not (case.findings and chances):
        return {}
    found = support(prepared.engine, case.findings, case.targets)
    labels = {name: f"{name}: {state}" for name, state in case.findings.items()}
    rows = {(c.variable, prepared.network[c.variable].states[c.state]): c for c in chances}
    places = [flag.place for flag, _p in decision.raised]
    flagged = [rows[place] for place in places if place in rows]
    return {
        "heat": heat_map(found, labels, chances, alone=alone, numbers=numbers),
        "sentences": list(sentences(found, labels, chances, flagged)),
        "conflicting": [labels[name] for name in found.conflicting()],
        "slight": [labels[name] for name in found.slight()],
    }
