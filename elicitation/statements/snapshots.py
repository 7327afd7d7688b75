"""A final round's frozen counts, and the figures that follow from them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from elicitation.models import Item, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.responses import counted
from elicitation.statements.items import STAGE, scale_of
from elicitation.statements.maths.consensus import Figures, Finding, figures_of
from elicitation.statements.stored import (
    StatementsSnapshot,
    StatementTally,
)
from elicitation.workshop.votes import hidden_verdicts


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
