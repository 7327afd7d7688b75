"""The grids as a round asks them, and the keys that their cells are stored under."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from elicitation.models import Round
from structure.maths.cycles import Heirs, heirs_among
from structure.maths.graph import Link, grid_cells
from structure.stored import GridHeading, GridPair, ListedLink, Proposer, StructureContext, cell_key
from variables.handover import ChosenVariables
from variables.maths.definitions import Category, Definition

STAGE = "structure"
MOST_SUGGESTED = 20  # Links, by one person in one round.
MEANINGS = (
    _("No relationship"),
    _("Sometimes a small effect"),
    _("Sometimes a large effect, or always a small one"),
    _("Always a large effect"),
)
OTHER_WAY = _("It runs the other way")
PROPOSERS = {
    Proposer.TEAM: _("Proposed by the study team."),
    Proposer.PANEL: _("Suggested by someone on the panel."),
    Proposer.REVERSAL: _("Proposed because the panel said that the opposite link runs this way."),
}
CAUSE_TITLES = {
    Category.RISK: _("Risk factors"),
    Category.JUDGEMENT: _("Judgement factors"),
    Category.SIGN: _("Signs and symptoms"),
    Category.TREATMENT: _("Response to treatment"),
}
EFFECT_TITLES = {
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

    @property
    def link(self) -> Link:
        return Link(self.cause.name, self.effect.name)

    @property
    def question(self) -> str:
        if self.effect.category == Category.TREATMENT:
            ask = _("How much does “%(cause)s” affect the response to “%(effect)s”?")
        else:
            ask = _("How much does “%(cause)s” affect “%(effect)s”?")
        return ask % self.link._asdict()


@dataclass(frozen=True)
class LinkGrid:
    """One category against another, or the list of proposed links."""

    causes: list[GridHeading]
    effects: list[GridHeading]
    keys: Collection[str]  # Of its cells, which need not fill it.
    listed: Mapping[str, ListedLink] = field(default_factory=dict)  # By key, if it is the list.

    @property
    def effects_title(self) -> str:
        effect = self.effects[0]
        return effect.own_category or str(EFFECT_TITLES[Category(effect.category)])

    @property
    def title(self) -> str:
        if self.listed:
            return str(_("Proposed links"))
        cause = self.causes[0]
        causes = capfirst(cause.own_category) or CAUSE_TITLES[Category(cause.category)]
        return f"{causes} → {self.effects_title}"

    def title_of(self, row: Sequence[GridCell]) -> str:
        if self.listed:
            return _("Proposed links from %(cause)s") % {"cause": row[0].cause.name}
        return f"{row[0].cause.name} → {self.effects_title}"

    @property
    def square(self) -> list[list[GridCell]]:
        """Every cause against every effect, with the pairs that are not its cells."""
        return [[GridCell(cause, effect) for effect in self.effects] for cause in self.causes]

    @cached_property
    def rows(self) -> list[list[GridCell]]:
        rows = ([cell for cell in row if cell.key in self.keys] for row in self.square)
        return [row for row in rows if row]


def headings_of(chosen: ChosenVariables) -> list[GridHeading]:
    return [
        GridHeading(
            chosen.rows[v.name].key,
            v.name,
            v.category.value,
            v.question,
            v.unit,
            v.own_category,
            v.is_usual_care,
        )
        for v in chosen.definitions
    ]


def heirs_in(round_: Round) -> Heirs:
    """By the variables' keys."""
    headings = StructureContext.of(round_).variables
    keys = {heading.name: heading.key for heading in headings}
    variables = [
        Definition(h.name, Category(h.category), is_usual_care=h.is_usual_care) for h in headings
    ]
    return {
        keys[name]: [keys[heir] for heir in heirs] for name, heirs in heirs_among(variables).items()
    }


def pairs_by_role(headings: Sequence[GridHeading]) -> list[GridPair]:
    """The protocol's three grids, between whichever categories have those roles."""
    roles = {heading.category_code: Category(heading.category) for heading in headings}
    return [(cause, effect) for cause, effect in grid_cells(roles)]


def grid_pairs(context: StructureContext) -> list[GridPair]:
    return pairs_by_role(context.variables) if context.grids is None else context.grids


def grids_of(context: StructureContext) -> list[LinkGrid]:
    """The list comes last. A link that is on it is in no other grid."""
    headings, listed = context.variables, {link.key: link for link in context.listed}
    grids = []
    for pair in grid_pairs(context):
        causes, effects = ([h for h in headings if h.category_code == code] for code in pair)
        keys = {cell_key(c.key, e.key) for c in causes for e in effects if c is not e}
        grids.append(LinkGrid(causes, effects, keys - listed.keys()))
    ends = [{link_of(key)[end] for key in listed} for end in (0, 1)]
    causes, effects = ([h for h in headings if h.key in keys] for keys in ends)
    return [grid for grid in (*grids, LinkGrid(causes, effects, listed, listed)) if grid.keys]


def round_grids(round_: Round) -> list[LinkGrid]:
    """Worded as they were when the round opened."""
    return grids_of(StructureContext.of(round_))


def cells_in(grids: Sequence[LinkGrid]) -> Iterator[GridCell]:
    return (cell for grid in grids for row in grid.rows for cell in row)
