"""A final round's frozen counts, the figures that follow from them, and their rows on a page."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from elicitation.models import Item, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.queries.responses import counted
from elicitation.rounds.workshops.votes import hidden_verdicts
from elicitation.statements import wording
from elicitation.statements.maths.consensus import Figures, Finding, figures_of
from elicitation.statements.queries.items import STAGE, scale_of
from elicitation.statements.stored import (
    StatementPayload,
    StatementsSnapshot,
    StatementTally,
)


@dataclass(frozen=True)
class Result:
    item: Item
    figures: Figures | None  # None where too few rated it.


def take_snapshot(round_: Round) -> dict[str, Any]:
    """Where a statement's counts could point at someone, only its verdict is kept."""
    given: dict[str, Counter[int | None]] = defaultdict(Counter)
    for response in counted(round_):
        if response.is_answered or (response.is_settled and round_.format.counts_abstentions):
            given[response.key][response.value if response.is_answered else None] += 1
    tallies: dict[str, StatementTally] = {}
    hidden, method = hidden_verdicts(round_), round_.method
    for item in round_.items.all():
        scale, unsure = scale_of(item), given[item.key][None]
        counts = [given[item.key][score] for score in scale.scores]
        if item.key in hidden:
            tallies[item.key] = StatementTally(verdict=Finding(hidden[item.key]))
        elif sum(counts) >= round_.smallest_group:
            tallies[item.key] = StatementTally(counts, unsure)
        elif sum(counts) >= method.quorum:
            figures = figures_of(scale, counts, unsure, method, round_.panel_size)
            tallies[item.key] = StatementTally(verdict=figures.verdict)
    return StatementsSnapshot(tallies).as_json()


def results_of(round_: Round) -> list[Result]:
    tallies = StatementsSnapshot.of(round_).statements if round_.snapshot else {}
    method = round_.method

    def figures(item: Item) -> Figures | None:
        if (tally := tallies.get(item.key)) is None:
            return None
        if tally.verdict:
            return Figures(scale_of(item), (), None, tally.verdict)
        counts, unsure = tally.counts or [], tally.unsure or 0
        return figures_of(scale_of(item), counts, unsure, method, round_.panel_size)

    return [Result(item, figures(item)) for item in round_.items.all()]


def latest_figures(study: Study) -> dict[str, Figures]:
    """By key, from the last round that has figures for it."""
    rounds = study.rounds.filter(stage=STAGE, state__in=FINISHED).prefetch_related("items")
    return {r.item.key: r.figures for round_ in rounds for r in results_of(round_) if r.figures}


BAR_HEIGHT = 30


def row_for(text: str, figures: Figures | None) -> dict[str, Any]:
    if figures is None:
        return {"text": text}
    return {
        "text": text,
        "figures": figures,
        "decision": wording.decision(figures),
        "plainly": wording.plainly(figures),
        "key_figures": wording.key_figures(figures),
        "unsure": wording.percent(figures.share_unsure),
        "low_or_unsure": wording.percent(figures.share_low_or_unsure),
        "bars": list(_bars(figures)),
    }


def _bars(figures: Figures) -> Iterable[dict[str, int]]:
    for score, count in figures.bars:
        height = round(BAR_HEIGHT * count / max(figures.counts))
        yield {"score": score, "count": count, "height": height, "y": BAR_HEIGHT - height}


def sections_of(round_: Round) -> list[dict[str, Any]]:
    """One for each list."""
    sections: dict[int, dict[str, Any]] = {}
    method = round_.method
    for result in results_of(round_):
        item, asked = result.item, StatementPayload.of(result.item).list
        heading = asked.as_json() | {"rule": wording.rule(scale_of(item), method), "rows": []}
        row = row_for(item.label, result.figures) | {"item": item}
        sections.setdefault(asked.id, heading)["rows"].append(row)
    return list(sections.values())
