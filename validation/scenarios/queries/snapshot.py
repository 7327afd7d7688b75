"""A final round's snapshot: pgmpy's answer to each scenario, beside the validators'."""

from collections import defaultdict
from dataclasses import replace

from bnbuild.maths.pgmpy_model import pgmpy_posteriors, to_pgmpy
from elicitation.jobs.kinds import Progress
from elicitation.models import Round
from elicitation.rounds.queries.responses import counted
from validation.maths.comparison import Comparison, compare, leaders, overall
from validation.maths.targets import Target, target_of
from validation.scenarios.queries.audience import independence
from validation.scenarios.queries.disagreements import Tracer
from validation.scenarios.queries.keys import item_key
from validation.stored import (
    CategoryResult,
    ItemComparison,
    ScenarioResult,
    TargetPayload,
    ValidationContext,
    ValidationSnapshot,
)
from variables.maths.definitions import Category


def summarise(round_: Round, progress: Progress) -> ValidationSnapshot:
    scenarios = ValidationContext.of(round_).scenarios
    progress(0, len(scenarios))
    version = round_.study.networks.get(number=ValidationContext.of(round_).network)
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
    compared, summaries, disagreements, tracer = [], [], [], Tracer(version)
    for scenario in scenarios:
        keyed = {k: t for t in targets if (k := item_key(scenario.key, version, t.name)) in asked}
        names = [target.name for target in keyed.values()]
        posteriors = pgmpy_posteriors(model, dict(scenario.findings), names)
        comparisons = [compare(t, posteriors[t.name], answers[k], fewest) for k, t in keyed.items()]
        disagreements += tracer.disagreements(scenario, comparisons)
        compared.append(comparisons)
        items = [ItemComparison(key=k, **vars(c)) for k, c in zip(keyed, comparisons, strict=True)]
        judgement, treatment = (
            CategoryResult([c for c in items if c.category == kind], leaders(comparisons, kind))
            for kind in (Category.JUDGEMENT, Category.TREATMENT)
        )
        summaries.append(
            ScenarioResult(**scenario.as_json(), judgement=judgement, treatment=treatment)
        )
        progress(len(compared), len(scenarios))
    return ValidationSnapshot(
        fewest=fewest,
        overall=overall(compared, round_.method.pass_mark),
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


def comparisons_in(round_: Round) -> dict[str, list[Comparison]]:
    """A summarised round's comparisons, by scenario title."""
    return {
        scenario.title: [comparison.without_key() for comparison in scenario.variables]
        for scenario in ValidationSnapshot.of(round_).scenarios
    }
