"""What every table of panellists' answers shares."""

from collections.abc import Hashable

from elicitation.files.rows import Row


def round_in(row: Row) -> int:
    return row.whole_in("round", 1, 10_000) or 1


class Repeats:
    """A row may be repeated, but not contradicted."""

    def __init__(self) -> None:
        self._first: dict[Hashable, tuple[object, Row]] = {}

    def check(self, row: Row, key: Hashable, value: object, conflict: str) -> None:
        first_value, first_row = self._first.setdefault(key, (value, row))
        if first_value != value:
            raise row.error(f"{conflict} The other is in {first_row.place}.")
