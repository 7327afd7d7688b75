"""Rows are numbered afresh on the way out and on the way in."""

from collections import defaultdict

import msgspec
from django.db.models import Model

from elicitation.errors import InputError


class Ids:
    """From the ids of one side to those of the other.

    No id passes through unchanged unless it is negative, which no row is. So a file cannot name a
    row of another study.
    """

    def __init__(self, *, exporting: bool) -> None:
        self._exporting = exporting
        self._new: dict[type[Model], dict[int, int]] = defaultdict(dict)
        self.hashed: dict[str, str] = {}  # Keys that are hashes of ids.

    def add(self, model: type[Model], old: int, new: int) -> None:
        if type(old) is not int or old in self._new[model]:
            raise InputError(f"Each {model._meta.verbose_name} needs a number of its own.")
        self._new[model][old] = new

    def row(self, model: type[Model], old: int) -> int:
        if type(old) is not int or old not in self._new[model]:
            raise InputError(f"There is no {model._meta.verbose_name} {old!r} in this study.")
        return self._new[model][old]

    def mention(self, model: type[Model], old: int) -> int:
        """A frozen record may mention a row that has since been deleted."""
        if msgspec.convert(old, int) < 0 or (self._exporting and old not in self._new[model]):
            return -abs(old)
        return self.row(model, old)

    def key(self, model: type[Model], key: str) -> str:
        """For a key that is an id, a full stop and versions."""
        old, versions = msgspec.convert(key, str).split(".", 1)
        return f"{self.mention(model, int(old))}.{versions}"
