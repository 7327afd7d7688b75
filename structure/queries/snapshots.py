"""A final round's frozen figures. Each snapshot holds every cell scored up to that round."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace
from functools import cache
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from msgspec.json import decode

from elicitation.maths.memo import memoised
from elicitation.models import Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.queries.responses import counted, counted_revisions, current
from elicitation.rounds.workshops.votes import hidden_verdicts
from elicitation.stored import Context
from structure.maths.consensus import (
    CellConsensus,
    CellStatus,
    LinkRating,
    RatingRound,
    figures_of,
    summarise_cells,
)
from structure.maths.graph import Link
from structure.maths.selection import marking_cycles, weakest_in_cycles, without_hidden_figures
from structure.queries.cells import STAGE, cell_key, heirs_in, link_of
from structure.stored import SUGGESTED, CellTally, StructureContext, StructureSnapshot


def take_snapshot(round_: Round) -> dict[str, Any]:
    rounds = round_.study.rounds.filter(stage=STAGE, state__in=FINISHED, number__lte=round_.number)
    cells = summarise_cells(_with_true_scores(each) for each in rounds)
    names = {heading.key: heading.name for heading in StructureContext.of(round_).variables}
    # A hidden cell takes its place among the links between this round's variables.
    in_grids = {link: cell for link, cell in cells.items() if names.keys() >= set(link)}
    cells = without_hidden_figures(cells) | without_hidden_figures(in_grids, names.__getitem__)
    tallies = {cell_key(*link): _tally(c) for link, c in cells.items() if c.n or c.hidden}
    missing = current(counted_revisions(round_).filter(key=SUGGESTED))
    suggested = {key for response in missing for key in response.value or ()}
    return StructureSnapshot(tallies, version=2, suggested=sorted(suggested)).as_json()


def _tally(cell: CellConsensus) -> CellTally:
    tally = CellTally(cell.status, cell.kept, proposes_opposite=cell.proposes_opposite)
    if cell.hidden:
        return tally.replace(place=cell.place)
    return tally.replace(counts=[*cell.counts], reversals=cell.reversals)


def _with_true_scores(round_: Round) -> RatingRound:
    """Only an imported round lacks the scores behind its verdicts."""
    rated = ratings_in(round_)
    return rated if rated.relabelled else replace(rated, verdicts=())


@memoised
def ratings_in(round_: Round) -> RatingRound:
    name_of, link_keyed = cache(str), cache(link_of)
    ratings = [
        LinkRating(
            name_of(response.person),
            link_keyed(response.key),
            response.value,
            round_.number,
            outside_expertise=not response.is_answered,
        )
        for response in counted(round_)
        if response.is_settled and response.key != SUGGESTED
    ]
    rated = RatingRound(
        ratings,
        round_.method,
        round_.panel_size,
        relabelled=Context.of(round_).relabelled,
        smallest_group=round_.smallest_group,
        saw_own_counts=round_.format.has_votes,
        hidden=set(map(link_of, hidden_verdicts(round_))),
        verdicts=verdicts_in(round_),
        heirs=heirs_in(round_),
    )
    return _as_first_counted(rated) if snapshot_of(round_).version == 1 else rated


def _as_first_counted(rated: RatingRound) -> RatingRound:
    """A round made final by version 0.1 keeps its results, which left small groups out."""
    turnout = Counter(rating.link for rating in rated.ratings if rating.score is not None)
    return replace(
        rated,
        ratings=[r for r in rated.ratings if turnout[r.link] >= rated.smallest_group],
        fewest_carried=rated.smallest_group if rated.saw_own_counts else 0,
    )


@memoised
def figures_in(round_: Round | None) -> dict[str, CellConsensus]:
    """By cell key. A cell with neither figures nor a verdict is absent."""
    return {key: cell_of(link_of(key), cell) for key, cell in snapshot_of(round_).cells.items()}


def reported_figures(round_: Round, only: Container[str] | None = None) -> dict[str, CellConsensus]:
    """As `figures_in`, with the status `cycle` on the weakest link of each.

    `only` leaves out the cells that have none of these keys, unless they are kept.
    """
    names = {heading.key: heading.name for heading in StructureContext.of(round_).variables}
    cells = {
        link: cell_of(link, tally)
        for key, tally in snapshot_of(round_).cells.items()
        if (only is None or tally.kept or key in only) and names.keys() >= {*(link := link_of(key))}
    }
    cycles = weakest_in_cycles(cells.values(), heirs_in(round_), names.__getitem__)
    return {cell_key(*link): cell for link, cell in marking_cycles(cells, cycles).items()}


def cycles_in(round_: Round) -> list[str]:
    """The keys of the links that were left out as the weakest of a cycle."""
    kept = reported_figures(round_, only=())
    return [key for key, cell in kept.items() if cell.status is CellStatus.CYCLE]


def verdicts_in(round_: Round) -> list[CellConsensus]:
    """The cells whose figures are hidden."""
    tallies = snapshot_of(round_).cells.items()
    return [cell_of(link_of(key), cell) for key, cell in tallies if cell.counts is None]


@memoised
def snapshot_of(round_: Round | None) -> StructureSnapshot:
    """Empty until it has one. It is parsed straight from text, as it may hold 50,000 cells."""
    rows = Round.objects.filter(pk=round_.pk if round_ else 0, snapshot__isnull=False)
    text = rows.values_list(Cast("snapshot", TextField()), flat=True).first()
    return decode(text, type=StructureSnapshot) if text else StructureSnapshot({}, version=2)


def cell_of(link: Link, stored: CellTally) -> CellConsensus:
    hidden = {"hidden": True, "place": stored.place or None}
    fields: dict[str, Any] = hidden if stored.counts is None else figures_of(tuple(stored.counts))
    verdict: dict[str, Any] = {
        "status": stored.status,
        "kept": stored.kept,
        "reversals": stored.reversals,
        "proposes_opposite": stored.proposes_opposite,
    }
    return CellConsensus(link, **fields | verdict)


def summarised_rounds(study: Study) -> QuerySet[Round]:
    return study.rounds.filter(stage=STAGE, state__in=FINISHED, snapshot__isnull=False)
