"""The JSON that statement rounds keep."""

from typing import Self

from elicitation.models.ids import Ids
from elicitation.statements.maths import Finding
from elicitation.statements.models import Statement, StatementList
from elicitation.stored import Context, Payload, Snapshot, Stored


def remapped_key(key: str, ids: Ids) -> str:
    statement, version = key.removeprefix("s").split("v")
    return f"s{ids.mention(Statement, int(statement))}v{version}"


class StatementsContext(Context, frozen=True):
    imported: str = ""  # The digest of the survey that the round came from.
    added: list[str] | None = None  # The `name_key`s of the statements that the survey added.


class AskedList(Stored, frozen=True):
    """A `StatementList` as it was when the round opened."""

    id: int
    title: str
    question: str
    low: int
    high: int
    low_label: str
    high_label: str

    @classmethod
    def copy_of(cls, row: StatementList) -> Self:
        return cls(*(getattr(row, name) for name in cls.__struct_fields__))


class StatementPayload(Payload, frozen=True):
    statement: int
    note: str
    list: AskedList

    def remapped(self, ids: Ids) -> Self:
        asked = self.list.replace(id=ids.mention(StatementList, self.list.id))
        return self.replace(statement=ids.mention(Statement, self.statement), list=asked)


class StatementTally(Stored, frozen=True):
    """The counts, or only the verdict where they could point at someone."""

    counts: list[int] | None = None
    unsure: int | None = None
    verdict: Finding | None = None


class StatementsSnapshot(Snapshot, frozen=True):
    statements: dict[str, StatementTally]

    def remapped(self, ids: Ids) -> Self:
        tallies = {remapped_key(key, ids): tally for key, tally in self.statements.items()}
        return self.replace(statements=tallies)
