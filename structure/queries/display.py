"""A proposed structure as the team's pages show it: drawn, costed and in tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from elicitation.models import Override
from structure.maths.consensus import CellConsensus, CellStatus
from structure.maths.cost import Cost
from structure.maths.cycles import heirs_among, way_back
from structure.maths.drawing import draw
from structure.maths.drawing.svg import Description
from structure.maths.graph import Link
from structure.queries.cells import GridCell, LinkGrid
from structure.queries.proposal import Proposal
from variables.maths.definitions import Category, role_titles
from variables.stored import positions_of

MOST_IN_A_CLOSE_UP = 7  # Variables. With more, a projector's names shrink past reading.


def drawing_of(proposal: Proposal, highlight: Sequence[Link] = (), close_up: bool = False) -> str:
    """A highlighted link that is not kept is drawn dashed."""
    links, definitions = proposal.selection.links, proposal.chosen.definitions
    shown = tuple(dict.fromkeys([*links, *highlight]))
    hidden = set(proposal.selection.discarded).difference(*highlight)
    if close_up and highlight:
        shown = _neighbourhood(proposal, highlight)
        hidden = {v.name for v in definitions}.difference(*shown)
    if not shown:
        return ""
    scores = {link: proposal.score_of(link) for link in shown}
    headings: dict[str, str] = {
        Category.RISK: _("Risk factors"),
        Category.JUDGEMENT: _("Judgement factors"),
        Category.SIGN: _("Signs and symptoms"),
        Category.TREATMENT: _("Treatments"),
    }
    return draw(
        [(v.name, v.category) for v in definitions if v.name not in hidden],
        [link if score is None else (*link, score) for link, score in scores.items()],
        _("The structure"),
        highlight=highlight,
        dashed=set(highlight) - set(links),
        headings=headings | role_titles(proposal.chosen.outcome.study.category_list),
        description=Description(
            _("Variables: %(variables)s. Links: %(links)s."), _("%(cause)s affects %(effects)s.")
        ),
        positions={} if close_up and highlight else positions_of(proposal.chosen.rows.values()),
    )


def _neighbourhood(proposal: Proposal, discussed: Sequence[Link]) -> tuple[Link, ...]:
    """Adds any cycle that they would close. With none, it adds the kept links nearby that fit:
    the effect's other causes, then the strongest.
    """
    kept, heirs = proposal.selection.links, heirs_among(proposal.chosen.definitions)
    if cycles := [step for link in discussed for step in way_back(link, kept, heirs)]:
        return tuple(dict.fromkeys([*cycles, *discussed]))
    ends, effects = {name for link in discussed for name in link}, {e for _cause, e in discussed}
    near = [link for link in kept if ends & {*link} and link not in discussed]
    near.sort(key=lambda link: (link.effect not in effects, -(proposal.score_of(link) or 0)))
    shown = list(discussed)
    for link in near:
        if len(ends.union(*shown, link)) <= MOST_IN_A_CLOSE_UP:
            shown.append(link)
    return tuple(shown)


def picture_of(
    proposal: Proposal, before: Proposal, discussed: Sequence[Link], close_up: bool = False
) -> dict[str, Any]:
    """The context of `structure/picture.html`. The first link under discussion is costed."""
    link = discussed[0] if discussed else None
    return {
        "drawing": drawing_of(proposal, discussed, close_up),
        "is_close_up": close_up and bool(discussed),
        "cost": proposal.cost,
        "change": proposal.cost - before.cost,
        "lost": proposal.selection.discarded,
        "outweighed": proposal.outweighed,
        "link": link,
        "link_is_kept": link in proposal.selection.links,
        "link_cost": link and proposal.cost_of_link(link),
    }


@dataclass(frozen=True)
class LinkRow:
    label: str
    figures: CellConsensus | None  # None outside the grids, or where too few gave a score.
    url: str = ""
    override: Override | None = None
    in_grids: bool = True
    link: Link | None = None
    cost: Cost | None = None
    reasons_url: str = ""

    @property
    def is_open(self) -> bool:
        return self.figures is None or self.figures.status is not CellStatus.FIXED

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


def heat_maps(
    study_id: int, grids: Sequence[LinkGrid], figures: Mapping[str, CellConsensus]
) -> list[dict[str, Any]]:
    def entry(grid: LinkGrid, cell: GridCell) -> LinkRow | None:
        if cell.key not in grid.keys:
            return None
        ids = [end.key.partition(".")[0] for end in (cell.cause, cell.effect)]
        url = reverse("structure:reasons", args=[study_id, *ids])
        return LinkRow(cell.label, figures.get(cell.key), reasons_url=url)

    return [
        {
            "grid": grid,
            "rows": [(row[0].cause.name, [entry(grid, c) for c in row]) for row in grid.square],
        }
        for grid in grids
    ]


def link_rows(proposal: Proposal, links: Iterable[Link]) -> list[LinkRow]:
    """Strongest first."""
    rows = [link_row(proposal, link) for link in sorted(links)]
    return sorted(rows, key=lambda row: -(row.figures.score or 0) if row.figures else 1)


def link_row(proposal: Proposal, link: Link) -> LinkRow:
    ids = [proposal.chosen.rows[name].pk for name in link]
    url = reverse("structure:decide", args=[proposal.chosen.outcome.study_id, *ids])
    cell = proposal.reported_cell(link)
    figures = cell if cell and (cell.n or cell.hidden) else None
    return LinkRow(
        " → ".join(link),
        figures,
        url,
        proposal.overrides.get(link),
        cell is not None,
        link,
        proposal.cost_of_link(link),
        reverse("structure:reasons", args=[proposal.chosen.outcome.study_id, *ids]),
    )
