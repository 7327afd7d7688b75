"""What a panellist is shown of a released round: the group's spread, and their own score."""

from dataclasses import dataclass

from elicitation.rounds.sheet import Sheet
from structure.cells import Cell, round_grids
from structure.maths.consensus import CellConsensus, CellStatus
from structure.snapshots import figures_in


@dataclass(frozen=True)
class CellFeedback:
    effect: str
    counts: tuple[int, ...]  # How many gave 0, 1, 2 and 3. Empty if they could point at someone.
    agreed: bool
    own_score: int | None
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


def feedback_for(sheet: Sheet) -> list[RowFeedback]:
    asked, figures = {item.key for item in sheet.items}, figures_in(sheet.round)
    return [
        RowFeedback(grid.title, row[0].cause.name, cells)
        for grid in round_grids(sheet.round)
        for row in grid.rows
        if (cells := [_cell(sheet, c, figures.get(c.key)) for c in row if c.key in asked])
    ]


def _cell(sheet: Sheet, cell: Cell, figures: CellConsensus | None) -> CellFeedback:
    return CellFeedback(
        effect=cell.effect.name,
        counts=figures.counts if figures and figures.n else (),
        agreed=figures is not None and figures.status is CellStatus.FIXED,
        own_score=sheet.value(cell.key),
        hidden=cell.key in sheet.hidden,
    )
