"""The JSON that stage 1 keeps."""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from msgspec import Meta

from elicitation.models import Outcome
from elicitation.models.ids import Ids
from elicitation.stored import Context, Payload, Snapshot, Stored
from variables.maths.definitions import Category

# Later apps' stored forms load with their models, which is too early to import `handover`.
from variables.models import Variable as Variable

Coordinate = Annotated[int, Meta(ge=0, le=1_000_000)]
Position = tuple[Coordinate, Coordinate]


def positions_of(rows: Iterable[Variable]) -> dict[str, tuple[float, float]]:
    """By name, the centres of those that have a place in the structure editor."""
    return {row.name: (row.position[0], row.position[1]) for row in rows if row.position}


class VariablesContext(Context, frozen=True):
    takes_suggestions: bool
    fixed_by_merge: list[int] | None = None  # Duplicates of agreed variables. Not in early rounds.

    def remapped(self, ids: Ids) -> Self:
        merged = [ids.mention(Variable, pk) for pk in self.fixed_by_merge or ()]
        return self.replace(fixed_by_merge=merged)


class VariablePayload(Payload, frozen=True):
    """The item for a list's order or for a suggestion stores nothing, and reads as blank."""

    question: str
    unit: str
    fixed: str | None  # The key of the list that the panel has agreed.
    set_aside: bool | None = None  # Decided for a workshop's topics when its closing ranking opens.

    @classmethod
    def read(cls, data: Any) -> Any:
        return _BLANK if data == {} else super().read(data)

    def as_json(self) -> dict[str, Any]:
        return {} if self is _BLANK else super().as_json()


_BLANK = VariablePayload("", "", None)


class VariablesSnapshot(Snapshot, frozen=True):
    suggestions: dict[str, str]  # From each suggested name's `name_key` to its variable's key.
    version: int = 1  # Of the rules that counted it.

    def remapped(self, ids: Ids) -> Self:
        keys = {name: ids.key(Variable, key) for name, key in self.suggestions.items()}
        return self.replace(suggestions=keys)


class ListedVariable(Stored, frozen=True):
    id: int
    key: str
    category: Category
    own_category: str = ""  # As in `Definition`.
    is_usual_care: bool = False  # See `Definition.is_usual_care`.

    def remapped(self, ids: Ids) -> Self:
        return self.replace(id=ids.mention(Variable, self.id), key=ids.key(Variable, self.key))


class VariablesOutcome(Stored, frozen=True):
    variables: list[ListedVariable]

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls.read(outcome.data)

    def remapped(self, ids: Ids) -> Self:
        return self.replace(variables=[each.remapped(ids) for each in self.variables])


class AskedStates(Context, frozen=True):
    """The part of a stage 3 round's context that says which states it asked about."""

    states_keys: dict[str, str] = {}
    definitions: dict[str, dict[str, Any]] = {}  # By variable's id.


def variable_key(key: str, ids: Ids) -> str:
    """A network from a file keys its variables by a hash of their names, which needs no change."""
    return ids.key(Variable, key) if "." in key else key
