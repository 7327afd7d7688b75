"""The changes that the editor's page holds until they are saved."""

from msgspec import Struct

from structure.maths.graph import Link
from variables.stored import Position


class NewVariable(Struct, frozen=True):
    name: str
    category: str
    question: str = ""


class Edits(Struct, frozen=True):
    """Variables go by name, as a new one has no id yet."""

    variables: list[NewVariable] = []
    keep: list[Link] = []
    drop: list[Link] = []
    positions: dict[str, Position] = {}
