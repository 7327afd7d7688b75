"""The JSON that stage 2 keeps."""

from enum import StrEnum
from typing import Self

from msgspec import UNSET, UnsetType

from elicitation.models.ids import Ids
from elicitation.stored import Context, Payload, Snapshot, Stored
from structure.maths.consensus import CellStatus
from variables.stored import Variable, VariablesOutcome

SUGGESTED = "suggested"  # The key of the answer that lists the links which a person finds missing.
GridPair = tuple[str, str]  # The codes of the categories of cause and of effect.


def cell_key(cause: str, effect: str) -> str:
    """From the two `Variable.key`s."""
    return f"{cause}_{effect}"


def remapped_key(key: str, ids: Ids) -> str:
    cause, effect = key.split("_")
    return cell_key(ids.key(Variable, cause), ids.key(Variable, effect))


class GridHeading(Stored, frozen=True):
    """A variable at the head of a row or column."""

    key: str
    name: str
    category: str
    question: str
    unit: str
    own_category: str = ""  # The study's name for it, where that is not the protocol's.
    is_usual_care: bool = False  # See `Definition.is_usual_care`.

    @property
    def category_code(self) -> str:
        return self.own_category or self.category


class Proposer(StrEnum):
    TEAM = "team"
    PANEL = "panel"
    REVERSAL = "reversal"  # Over a quarter said that the opposite link runs this way.


class ListedLink(Stored, frozen=True):
    """A link that is asked on its own, and not in a grid."""

    key: str
    proposer: Proposer = Proposer.TEAM
    rationale: str = ""
    references: str = ""


class StructureContext(Context, frozen=True):
    variables: list[GridHeading]
    grids: list[GridPair] | None = None  # None for those that follow from the roles.
    listed: list[ListedLink] = []

    def remapped(self, ids: Ids) -> Self:
        headings = [each.replace(key=ids.key(Variable, each.key)) for each in self.variables]
        listed = [each.replace(key=remapped_key(each.key, ids)) for each in self.listed]
        return self.replace(variables=headings, listed=listed)


class CellPayload(Payload, frozen=True):
    again: bool  # An earlier round scored it.
    listed: bool = False  # So it may be answered "it runs the other way".


class CellTally(Stored, frozen=True):
    """A cell whose figures are hidden has a place instead of counts."""

    status: CellStatus
    kept: bool
    counts: list[int] | None = None
    place: int | UnsetType | None = UNSET
    reversals: int = 0
    proposes_opposite: bool = False


class StructureSnapshot(Snapshot, frozen=True):
    cells: dict[str, CellTally]
    version: int = 1  # Of the rules that counted it.
    suggested: list[str] = []  # The links that this round's panellists found missing.

    def remapped(self, ids: Ids) -> Self:
        cells = {remapped_key(key, ids): cell for key, cell in self.cells.items()}
        suggested = sorted(remapped_key(key, ids) for key in self.suggested)
        return self.replace(cells=cells, suggested=suggested)


class ChosenLink(Stored, frozen=True):
    cause: int
    effect: int
    score: float | None  # None for a link that the team added.

    def remapped(self, ids: Ids) -> Self:
        cause, effect = (ids.mention(Variable, pk) for pk in (self.cause, self.effect))
        return self.replace(cause=cause, effect=effect)


class StructureOutcome(VariablesOutcome, frozen=True):
    links: list[ChosenLink]

    def remapped(self, ids: Ids) -> Self:
        """In the order that confirming it again would give, so that doing so changes nothing."""
        outcome = super().remapped(ids)
        keys = {each.id: each.key for each in outcome.variables}
        links = [link.remapped(ids) for link in self.links]
        links.sort(key=lambda link: cell_key(keys[link.cause], keys[link.effect]))
        return outcome.replace(links=links)
