"""The study's decision rule, applied to one case and put into words."""

from typing import Any

from django.utils.translation import gettext as _

from bnbuild.maths.inference import encode, query
from bnbuild.maths.network import Network
from bnbuild.wording import percent_text
from validation.explorer.queries.prepared import Prepared
from validation.explorer.queries.probabilities import interval_of
from validation.explorer.wording import chance_text, reads_as_over
from validation.maths.decision import Flag, Rule, Score
from variables.maths.states import AFFIRMATIVE


def decision_for(prepared: Prepared, rule: Rule, findings: dict[str, str]) -> dict[str, Any]:
    decision = rule.decide(query(prepared.engine, findings, rule.variables))
    return {
        "score": decision.score,
        "places": _places(rule.score, decision.score),
        "action": decision.action,
        "flags": [_flag_text(prepared.network, flag, p) for flag, p in decision.raised],
        "flagged": [_condition(prepared.network, f.variable, f.state) for f, _p in decision.raised],
        **(_about_score(prepared, rule.score, findings) if rule.score else {}),
    }


def prevalence_texts(network: Network, rule: Rule) -> list[str]:
    return [
        f"{_condition(network, *place)} {percent_text(100 * share)}%"
        for place, share in rule.prevalences.items()
    ]


def _about_score(prepared: Prepared, score: Score, findings: dict[str, str]) -> dict[str, Any]:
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
        "name": _condition(network, flag.variable, flag.state),
        "chance": chance_text(probability),
        "limit": percent_text(100 * flag.threshold),
    }


def _condition(network: Network, variable: str, state: str) -> str:
    is_plain = len(network[variable].states) == 2 and state.casefold() in AFFIRMATIVE
    return variable if is_plain else f"{variable} ({state})"
