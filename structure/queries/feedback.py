"""What a panellist is shown of the grids: their own answers, and the group's spread."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.rounds.queries.sheet import AnswerSheet, ReviewLine
from elicitation.rounds.stage import Stage
from structure.maths.consensus import CellConsensus, CellStatus, Score
from structure.queries.cells import OTHER_WAY, GridCell, link_of, round_grids
from structure.queries.snapshots import reported_figures
from structure.stored import SUGGESTED, StructureContext


@dataclass(frozen=True)
class CellFeedback:
    effect: str
    counts: tuple[int, ...]  # How many gave 0, 1, 2 and 3. Empty if they could point at someone.
    agreed: bool
    reversals: int
    own_score: Score | None
    hidden: bool  # They answered through a sign-in link that this browser has not used.

    @property
    def n(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True)
class RowFeedback:
    grid: str
    cause: str
    cells: list[CellFeedback]

    @property
    def still_open(self) -> int:
        return sum(not cell.agreed for cell in self.cells)


def feedback_for(sheet: AnswerSheet) -> list[RowFeedback]:
    asked = {item.key for item in sheet.items}
    figures = reported_figures(sheet.round, asked)
    return [
        RowFeedback(grid.title, row[0].cause.name, cells)
        for grid in round_grids(sheet.round)
        for row in grid.rows
        if (cells := [_cell(sheet, c, figures.get(c.key)) for c in row if c.key in asked])
    ]


def _cell(sheet: AnswerSheet, cell: GridCell, figures: CellConsensus | None) -> CellFeedback:
    return CellFeedback(
        effect=cell.effect.name,
        counts=figures.counts if figures and figures.n else (),
        agreed=figures is not None and figures.status is CellStatus.FIXED,
        reversals=figures.reversals if figures else 0,
        own_score=sheet.value(cell.key),
        hidden=cell.key in sheet.hidden,
    )


def missing_lines(stage: Stage, sheet: AnswerSheet) -> Iterator[ReviewLine]:
    for label, cells in _rows(sheet):
        if blank := [cell for cell in cells if not sheet.is_settled(cell.key)]:
            text = _("No answer yet for %(name)s")
            if more := len(blank) - 1:
                text = ngettext(
                    "No answer yet for %(name)s and %(more)s more",
                    "No answer yet for %(name)s and %(more)s more",
                    more,
                )
            text %= {"name": blank[0].effect.name, "more": more}
            yield ReviewLine(label, text, stage.item_url(sheet.round, blank[0].key))


def review_lines(stage: Stage, sheet: AnswerSheet) -> Iterator[ReviewLine]:
    for label, cells in _rows(sheet):
        groups = defaultdict(list)
        for cell in cells:
            if sheet.is_settled(cell.key):
                groups[_answer(sheet, cell)].append(cell.effect.name)
        if groups:
            parts = (f"{words}: {'; '.join(groups[rank, words])}" for rank, words in sorted(groups))
            yield ReviewLine(label, "\n".join(parts), stage.item_url(sheet.round, cells[0].key))
    if keys := sheet.value(SUGGESTED):
        url = stage.item_url(sheet.round, SUGGESTED)
        yield ReviewLine(_("Links that you suggest"), suggestions_in_words(sheet, keys), url)


def suggestions_in_words(sheet: AnswerSheet, keys: list[str]) -> str:
    names = {heading.key: heading.name for heading in StructureContext.of(sheet.round).variables}
    return "; ".join(" → ".join(names[end] for end in link_of(key)) for key in keys)


def _answer(sheet: AnswerSheet, cell: GridCell) -> tuple[int, str]:
    """A key that sorts the strongest answer first, and the answer in words."""
    if cell.key in sheet.hidden:
        return 2, _("Answered through another sign-in link")
    if (score := sheet.value(cell.key)) is None:
        return 1, _("Outside my expertise")
    return -score if isinstance(score, int) else 0, score_in_words(score)


def score_in_words(score: Score) -> str:
    if isinstance(score, str):
        return str(OTHER_WAY)
    return (
        _("0 (no relationship)"),
        _("1 (sometimes a small effect)"),
        _("2 (sometimes a large effect, or always a small one)"),
        _("3 (always a large effect)"),
    )[score]


def _rows(sheet: AnswerSheet) -> Iterator[tuple[str, list[GridCell]]]:
    asked = {item.key for item in sheet.items}
    for grid in round_grids(sheet.round):
        for row in grid.rows:
            if cells := [cell for cell in row if cell.key in asked]:
                yield grid.title_of(row), cells
