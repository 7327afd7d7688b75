"""A final round's snapshot: a network's answers beside the validators', and why they differ."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, ImpossibleFindingsError, query
from bnbuild.maths.pgmpy_model import pgmpy_posteriors, to_pgmpy
from elicitation.jobs import Progress
from elicitation.models import Round
from elicitation.rounds.queries.responses import counted
from validation.drivers.queries import Tracer
from validation.maths.comparison import (
    VariableComparison,
    compare,
    disagreement,
    leaders,
    recompared,
)
from validation.maths.decision import Probabilities
from validation.maths.passing import Assessment, Compared, Thresholds, assess, thresholds_of
from validation.maths.targets import Target, target_of
from validation.scenarios.queries.audience import independence
from validation.scenarios.queries.findings import counterparts, item_key
from validation.stored import (
    AskedScenario,
    CategoryResult,
    Disagreement,
    ItemComparison,
    ScenarioResult,
    TargetPayload,
    ValidationContext,
    ValidationSnapshot,
)
from variables.maths.definitions import Category


def _disagreements(
    tracer: Tracer, scenario: AskedScenario, comparisons: Sequence[VariableComparison]
) -> list[Disagreement]:
    return [
        Disagreement(
            scenario=scenario.title,
            variable=comparison.variable,
            state=row.state,
            network=row.network,
            median=row.validators.median,
            difference=row.validators.difference,
            drivers=tracer.drivers(
                dict(scenario.findings),
                comparison.variable,
                row.state,
                too_low=row.validators.difference < 0,
            ),
        )
        for comparison in comparisons
        if (row := disagreement(comparison)) and row.validators
    ]


def judged_version(round_: Round) -> NetworkVersion:
    return round_.study.networks.get(number=ValidationContext.of(round_).network)


def fixed_thresholds(round_: Round) -> Thresholds:
    """A round that fixed none takes the default flags, which nobody chose after seeing answers."""
    fixed = ValidationContext.of(round_).thresholds
    return thresholds_of(judged_version(round_).network) if fixed is None else fixed


def summarise(round_: Round, progress: Progress) -> ValidationSnapshot:
    scenarios = ValidationContext.of(round_).scenarios
    progress(0, len(scenarios))
    version = judged_version(round_)
    model, targets = to_pgmpy(version.network), targets_asked(round_)
    # Every state of these was asked, so the network can say which of them are the condition.
    targets = [
        replace(t, present=target_of(version.network[t.name]).present) if len(t.states) > 1 else t
        for t in targets
    ]
    answers = defaultdict(list)
    for response in counted(round_):
        if response.is_answered:
            answers[response.key].append(response.value)
    fewest = max(round_.smallest_group, min(round_.method.quorum, round_.panel_size))
    asked = set(round_.items.values_list("key", flat=True))
    compared, summaries, disagreements, tracer = {}, [], [], Tracer(version)
    for scenario in scenarios:
        keyed = {k: t for t in targets if (k := item_key(scenario.key, version, t.name)) in asked}
        names = [target.name for target in keyed.values()]
        posteriors = pgmpy_posteriors(model, dict(scenario.findings), names)
        comparisons = [compare(t, posteriors[t.name], answers[k], fewest) for k, t in keyed.items()]
        disagreements += _disagreements(tracer, scenario, comparisons)
        compared[scenario.title] = comparisons
        items = [ItemComparison(key=k, **vars(c)) for k, c in zip(keyed, comparisons, strict=True)]
        judgement, treatment = (
            CategoryResult([c for c in items if c.category == kind], leaders(comparisons, kind))
            for kind in (Category.JUDGEMENT, Category.TREATMENT)
        )
        summaries.append(
            ScenarioResult(**scenario.as_json(), judgement=judgement, treatment=treatment)
        )
        progress(len(compared), len(scenarios))
    priors = pgmpy_posteriors(model, {}, [target.name for target in targets])
    return ValidationSnapshot(
        fewest=fewest,
        overall=assess(compared, targets, priors, fixed_thresholds(round_), round_.method).overall,
        priors=priors,
        scenarios=summaries,
        present={target.name: target.present for target in targets},
        independence=independence(round_),
        disagreements=sorted(disagreements, key=lambda found: -abs(found.difference)),
    )


def targets_asked(round_: Round) -> list[Target]:
    """As the round's items have them, and once it is summarised, as its figures counted them."""
    present = (ValidationSnapshot.of(round_).present if round_.snapshot else None) or {}
    asked = {payload.name: payload for payload in map(TargetPayload.of, round_.items.all())}
    targets = [Target(n, p.category, p.states, present.get(n, p.present)) for n, p in asked.items()]
    return sorted(targets, key=lambda t: (t.category != Category.JUDGEMENT, t.name.casefold()))


def comparisons_in(round_: Round) -> dict[str, list[VariableComparison]]:
    """A summarised round's comparisons, by scenario title."""
    return {
        scenario.title: [comparison.without_key() for comparison in scenario.variables]
        for scenario in ValidationSnapshot.of(round_).scenarios
    }


def rescored(
    round_: Round, before: NetworkVersion, after: NetworkVersion
) -> tuple[Compared, Compared]:
    """Compare two versions with the validators, on the items that both can answer."""
    first, second = _answers(round_, before), _answers(round_, after)
    shared = {
        title: names
        for title, answers in first.items()
        if (names := [name for name in answers if name in second.get(title, {})])
    }

    def kept(side: Mapping[str, Mapping[str, VariableComparison]]) -> Compared:
        return {title: [side[title][name] for name in names] for title, names in shared.items()}

    return kept(first), kept(second)


def reassessed(round_: Round, version: NetworkVersion, compared: Compared) -> Assessment:
    """One side of `rescored`, by the criteria that the round fixed."""
    names = {comparison.variable for each in compared.values() for comparison in each}
    priors = _StandIn(judged_version(round_), version).query({}, names)
    return assess(compared, targets_asked(round_), priors, fixed_thresholds(round_), round_.method)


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


class _StandIn:
    """A version that is asked, and answers, in the words of the version that was judged."""

    def __init__(self, judged: NetworkVersion, version: NetworkVersion) -> None:
        self.names, self._engine = counterparts(judged, version), Engine(version.network)
        self._states = {
            name: dict(zip(judged.network[name].states, version.network[own].states, strict=True))
            for name, own in self.names.items()
        }

    def query(self, findings: Mapping[str, str], asked: Collection[str]) -> Probabilities:
        own = {self.names[name]: self._states[name][state] for name, state in findings.items()}
        found = query(self._engine, own, [self.names[name] for name in asked])
        return {
            name: {state: found[self.names[name]][s] for state, s in self._states[name].items()}
            for name in asked
        }


def _answers(round_: Round, version: NetworkVersion) -> dict[str, dict[str, VariableComparison]]:
    """A version's posteriors by scenario and variable, under the names that the round used."""
    stand_in = _StandIn(judged_version(round_), version)
    targets, compared = {t.name: t for t in targets_asked(round_)}, comparisons_in(round_)
    answers = {}
    for scenario in ValidationContext.of(round_).scenarios:
        if any(name not in stand_in.names for name, _ in scenario.findings):
            continue
        asked = {c.variable: c for c in compared[scenario.title] if c.variable in stand_in.names}
        try:
            posteriors = stand_in.query(dict(scenario.findings), asked)
        except ImpossibleFindingsError:
            continue
        answers[scenario.title] = {
            name: recompared(comparison, targets[name], posteriors[name])
            for name, comparison in asked.items()
        }
    return answers
