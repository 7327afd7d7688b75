"""One row of a table, and its cells as text, numbers and names."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from elicitation.errors import InputError
from elicitation.maths.names import Names, name_key

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_FLAGS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0", ""), False
)


def column_key(heading: str) -> str:
    """Equal for headings such as "Most likely" and "most_likely"."""
    return name_key(heading.replace("_", " ").replace("-", " "))


@dataclass(frozen=True)
class Layout:
    """What the rows of one table share."""

    file: str
    positions: Mapping[str, int]  # By heading, as typed and as the caller spelled it.
    decimal_comma: bool  # Spreadsheets separate with semicolons where commas mark decimals.
    sheet: str = ""  # Named where a table has several.
    rows_before: int = 0  # On earlier sheets.
    has_decimal_commas: bool = False  # Then a point may mark thousands.


@dataclass(frozen=True, slots=True)
class Row:
    """Each accessor raises `InputError`, naming the file and row, for a cell it cannot accept."""

    layout: Layout
    number: int  # As a spreadsheet shows it, but counting on from any earlier sheets.
    cells: Sequence[str]

    @property
    def place(self) -> str:
        sheet = f"sheet “{self.layout.sheet}”, " if self.layout.sheet else ""
        return f"{sheet}row {self.number - self.layout.rows_before}"

    def problem(self, cause: str) -> str:
        return f"{self.layout.file}, {self.place}: {cause}"

    def error(self, *causes: str) -> InputError:
        return InputError(*map(self.problem, causes))

    def text(self, column: str) -> str:
        """Blank for an empty cell or an absent column."""
        position = self.layout.positions.get(column, len(self.cells))
        return self.cells[position] if position < len(self.cells) else ""

    def filled(self, column: str) -> str:
        if text := self.text(column):
            return text
        raise self.error(f"“{column}” is blank.")

    def name_in(self, column: str, names: Names) -> str:
        typed = self.filled(column)
        if (name := names.get(typed)) is None:
            raise self.error(names.unknown(typed))
        return name

    def flag_in(self, column: str) -> bool:
        if (flag := _FLAGS.get(self.text(column).lower())) is None:
            raise self.error(f"“{column}” must be yes or no, not “{self.text(column)}”.")
        return flag

    def number_in(self, column: str, *, percent: bool = False) -> float | None:
        """None when blank. In a `percent` column, "12%" is 12."""
        text = self.text(column)
        if not text:
            return None
        return self.parse_number(column, text.removesuffix("%").rstrip() if percent else text)

    def whole_in(self, column: str, low: int, high: int) -> int | None:
        """None when blank."""
        value = self.number_in(column)
        if value is None:
            return None
        if not (value.is_integer() and low <= value <= high):
            raise self.error(
                f"“{column}” must be a whole number from {low} to {high}, not {self.text(column)}."
            )
        return int(value)

    def parse_number(self, column: str, text: str) -> float:
        """For a cell that holds several numbers."""
        plain = text.replace("−", "-")
        if (match := _THOUSANDS.fullmatch(plain)) and (
            self.layout.has_decimal_commas if match[1] == "." else not self.layout.decimal_comma
        ):
            decimal = plain.replace(match[1], "," if match[1] == "." else ".")
            either = f"{decimal} or {plain.replace(match[1], '')}"
            raise self.error(f"“{column}” is {text}, which could mean {either}. Write one of them.")
        if _NUMBER.fullmatch(plain) and math.isfinite(value := float(plain.replace(",", "."))):
            return value
        raise self.error(f"“{column}” must be a number, not “{text}”.")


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
