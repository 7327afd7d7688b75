"""A final round's snapshot: pgmpy's answer to each scenario, beside the validators'."""

from collections import defaultdict
from dataclasses import asdict, replace
from typing import Any

from bnbuild.maths.pgmpy_model import pgmpy_posteriors, to_pgmpy
from elicitation.jobs.kinds import Progress
from elicitation.models import Round
from elicitation.rounds.responses import counted
from validation.maths.comparison import Comparison, Figures, Row, compare, leaders, overall
from validation.maths.targets import Target, target_of
from validation.scenarios.audience import independence
from validation.scenarios.disagreements import Tracer
from validation.scenarios.keys import item_key
from variables.maths.definitions import Category


def summarise(round_: Round, progress: Progress) -> dict[str, Any]:
    scenarios = round_.context["scenarios"]
    progress(0, len(scenarios))
    version = round_.study.networks.get(number=round_.context["network"])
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
        keyed = {
            k: t for t in targets if (k := item_key(scenario["key"], version, t.name)) in asked
        }
        names = [target.name for target in keyed.values()]
        posteriors = pgmpy_posteriors(model, dict(scenario["findings"]), names)
        comparisons = [compare(t, posteriors[t.name], answers[k], fewest) for k, t in keyed.items()]
        disagreements += tracer.disagreements(scenario, comparisons)
        compared.append(comparisons)
        summaries.append(scenario | _groups(list(keyed), comparisons))
        progress(len(compared), len(scenarios))
    return {
        "fewest": fewest,
        "overall": asdict(overall(compared, round_.method.pass_mark)),
        "scenarios": summaries,
        "present": {target.name: target.present for target in targets},
        "independence": independence(round_),
        "disagreements": sorted(disagreements, key=lambda found: -abs(found["difference"])),
    }


def targets_asked(round_: Round) -> list[Target]:
    """As the round's items have them, and once it is summarised, as its figures counted them."""
    present = (round_.snapshot or {}).get("present", {})
    asked = {payload["name"]: payload for payload in round_.items.values_list("payload", flat=True)}
    targets = [
        Target(name, p["category"], tuple(p["states"]), tuple(present.get(name, p["present"])))
        for name, p in asked.items()
    ]
    return sorted(targets, key=lambda t: (t.category != Category.JUDGEMENT, t.name.casefold()))


def comparisons_in(round_: Round) -> dict[str, list[Comparison]]:
    """A summarised round's comparisons, by scenario title."""
    return {
        scenario["title"]: [
            _comparison(stored)
            for stored in scenario["judgement"]["variables"] + scenario["treatment"]["variables"]
        ]
        for scenario in (round_.snapshot or {})["scenarios"]
    }


def _comparison(stored: dict[str, Any]) -> Comparison:
    rows = tuple(
        Row(row["state"], row["network"], row["validators"] and Figures(**row["validators"]))
        for row in stored["rows"]
    )
    fields = {name: value for name, value in stored.items() if name not in ("key", "rows")}
    return Comparison(**fields, rows=rows)


def _groups(keys: list[str], comparisons: list[Comparison]) -> dict[str, Any]:
    keyed = [{"key": key, **asdict(c)} for key, c in zip(keys, comparisons, strict=True)]
    return {
        category.value: {
            "variables": [c for c in keyed if c["category"] == category],
            "leaders": asdict(pair) if (pair := leaders(comparisons, category)) else None,
        }
        for category in (Category.JUDGEMENT, Category.TREATMENT)
    }
