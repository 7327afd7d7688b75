"""The grids as a round asks them, and the keys that their cells are stored under."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from elicitation.models import Round
from structure.maths.graph import GRIDS, Link
from structure.stored import GridHeading, StructureContext, cell_key
from variables.handover import ChosenVariables
from variables.maths.definitions import Category

STAGE = "structure"
MEANINGS = (
    _("No relationship"),
    _("Sometimes a small effect"),
    _("Sometimes a large effect, or always a small one"),
    _("Always a large effect"),
)
TITLES = {
    Category.RISK: _("risk factors"),
    Category.JUDGEMENT: _("judgement factors"),
    Category.SIGN: _("signs and symptoms"),
    Category.TREATMENT: _("response to treatment"),
}


def link_of(key: str) -> Link:
    return Link(*key.split("_"))


@dataclass(frozen=True)
class GridCell:
    cause: GridHeading
    effect: GridHeading

    @property
    def key(self) -> str:
        return cell_key(self.cause.key, self.effect.key)

    @property
    def label(self) -> str:
        return f"{self.cause.name} → {self.effect.name}"


@dataclass(frozen=True)
class LinkGrid:
    causes: list[GridHeading]
    effects: list[GridHeading]

    @property
    def effects_title(self) -> str:
        return str(TITLES[Category(self.effects[0].category)])

    @property
    def title(self) -> str:
        return f"{TITLES[Category(self.causes[0].category)].capitalize()} → {self.effects_title}"

    @property
    def rows(self) -> list[list[GridCell]]:
        return [[GridCell(cause, effect) for effect in self.effects] for cause in self.causes]


def headings_of(chosen: ChosenVariables) -> list[GridHeading]:
    return [
        GridHeading(chosen.rows[v.name].key, v.name, v.category.value, v.question, v.unit)
        for v in chosen.definitions
    ]


def grids_of(headings: Sequence[GridHeading]) -> list[LinkGrid]:
    lists = {each: [h for h in headings if h.category == each] for each in Category}
    grids = (LinkGrid(lists[causes], lists[effects]) for causes, effects in GRIDS)
    return [grid for grid in grids if grid.causes and grid.effects]


def round_grids(round_: Round) -> list[LinkGrid]:
    """Worded as they were when the round opened."""
    return grids_of(StructureContext.of(round_).variables)


def cells_in(grids: Sequence[LinkGrid]) -> Iterator[GridCell]:
    return (cell for grid in grids for row in grid.rows for cell in row)
