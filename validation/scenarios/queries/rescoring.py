"""Any two network versions, on the scenarios and validators' figures of one final round."""

from collections.abc import Mapping
from typing import Any

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, ImpossibleFindingsError, query
from elicitation.models import Round
from validation.maths.comparison import Comparison, recompared
from validation.scenarios.queries.keys import counterparts
from validation.scenarios.queries.snapshot import comparisons_in, targets_asked
from validation.stored import ValidationContext

Compared = dict[str, list[Comparison]]  # By scenario title.


def rescored(
    round_: Round, before: NetworkVersion, after: NetworkVersion
) -> tuple[Compared, Compared]:
    """Only what both versions can answer, so that their figures pair off."""
    first, second = _answers(round_, before), _answers(round_, after)
    shared = {
        title: names
        for title, answers in first.items()
        if (names := [name for name in answers if name in second.get(title, {})])
    }

    def kept(side: Mapping[str, Mapping[str, Comparison]]) -> Compared:
        return {title: [side[title][name] for name in names] for title, names in shared.items()}

    return kept(first), kept(second)


def moved_rows(before: Compared, after: Compared) -> list[dict[str, Any]]:
    """The figures that moved by a tenth of a point or more, the furthest first."""
    rows: list[dict[str, Any]] = [
        {
            "scenario": title,
            "variable": comparison.variable,
            "before": old,
            "after": new,
            "closer": abs(new.validators.difference) < abs(old.validators.difference),
        }
        for title in before
        for earlier, comparison in zip(before[title], after[title], strict=True)
        for old, new in zip(earlier.rows, comparison.rows, strict=True)
        if old.validators and new.validators and abs(new.network - old.network) >= 0.1
    ]
    return sorted(rows, key=lambda row: -abs(row["after"].network - row["before"].network))


def _answers(round_: Round, version: NetworkVersion) -> dict[str, dict[str, Comparison]]:
    """By scenario and variable, in the round's own words."""
    judged = round_.study.networks.get(number=ValidationContext.of(round_).network)
    names, engine = counterparts(judged, version), Engine(version.network)
    targets, compared = {t.name: t for t in targets_asked(round_)}, comparisons_in(round_)

    def place(name: str, state: str) -> str:
        return version.network[names[name]].states[judged.network[name].states.index(state)]

    answers = {}
    for scenario in ValidationContext.of(round_).scenarios:
        if any(name not in names for name, _ in scenario.findings):
            continue
        findings = {names[name]: place(name, state) for name, state in scenario.findings}
        asked = {c.variable: c for c in compared[scenario.title] if c.variable in names}
        try:
            posteriors = query(engine, findings, [names[name] for name in asked])
        except ImpossibleFindingsError:
            continue
        answers[scenario.title] = {
            name: recompared(
                comparison,
                targets[name],
                {s: posteriors[names[name]][place(name, s)] for s in judged.network[name].states},
            )
            for name, comparison in asked.items()
        }
    return answers
