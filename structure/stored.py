"""The JSON that stage 2 keeps."""

from typing import Self

from msgspec import UNSET, UnsetType

from elicitation.models.ids import Ids
from elicitation.stored import Context, Payload, Snapshot, Stored
from structure.maths.consensus import CellStatus
from variables.stored import Variable, VariablesOutcome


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


class StructureContext(Context, frozen=True):
    variables: list[GridHeading]

    def remapped(self, ids: Ids) -> Self:
        headings = [each.replace(key=ids.key(Variable, each.key)) for each in self.variables]
        return self.replace(variables=headings)


class CellPayload(Payload, frozen=True):
    again: bool  # An earlier round scored it.


class CellTally(Stored, frozen=True):
    """A cell whose figures are hidden has a place instead of counts."""

    status: CellStatus
    kept: bool
    counts: list[int] | None = None
    place: int | UnsetType | None = UNSET


class StructureSnapshot(Snapshot, frozen=True):
    cells: dict[str, CellTally]
    version: int = 1  # Of the rules that counted it.

    def remapped(self, ids: Ids) -> Self:
        return self.replace(cells={remapped_key(key, ids): c for key, c in self.cells.items()})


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
