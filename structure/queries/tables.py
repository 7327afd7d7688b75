"""The panel's figures, laid out for the team's pages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.urls import reverse

from elicitation.models import Override
from structure.maths.consensus import CellConsensus, CellStatus
from structure.maths.cost import Cost
from structure.maths.graph import Link
from structure.queries.cells import Cell, Grid
from structure.queries.proposal import Proposal


@dataclass(frozen=True)
class LinkRow:
    label: str
    figures: CellConsensus | None  # None outside the grids, or where too few gave a score.
    url: str = ""
    override: Override | None = None
    in_grids: bool = True
    link: Link | None = None
    cost: Cost | None = None

    @property
    def is_open(self) -> bool:
        return self.figures is None or self.figures.status is CellStatus.OPEN

    @cached_property
    def numbers(self) -> dict[str, str]:
        """To two decimal places at most."""
        if self.figures is None or not self.figures.n:
            return {}
        names = ("median", "ipr", "score")
        return {name: f"{float(round(getattr(self.figures, name), 2)):g}" for name in names}

    @property
    def shade(self) -> int:
        return int(self.figures.median or 0) if self.figures else 0


def heat_maps(grids: Sequence[Grid], figures: Mapping[str, CellConsensus]) -> list[dict[str, Any]]:
    def entry(cell: Cell) -> LinkRow:
        return LinkRow(cell.label, figures.get(cell.key))

    return [
        {"grid": grid, "rows": [(row[0].cause.name, list(map(entry, row))) for row in grid.rows]}
        for grid in grids
    ]


def link_rows(proposal: Proposal, links: Iterable[Link]) -> list[LinkRow]:
    """Strongest first."""
    rows = [link_row(proposal, link) for link in sorted(links)]
    return sorted(rows, key=lambda row: -(row.figures.score or 0) if row.figures else 1)


def link_row(proposal: Proposal, link: Link) -> LinkRow:
    ids = [proposal.chosen.rows[name].pk for name in link]
    url = reverse("structure:decide", args=[proposal.chosen.outcome.study_id, *ids])
    cell = proposal.cells.get(link)
    figures = cell if cell and (cell.n or cell.hidden) else None
    return LinkRow(
        " → ".join(link),
        figures,
        url,
        proposal.overrides.get(link),
        cell is not None,
        link,
        proposal.cost_of_link(link),
    )
