"""The cells of a CSV file or a workbook, as text, before any header is known."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from elicitation.errors import InputError
from elicitation.files.sources import decode
from elicitation.files.workbooks import Worksheet, worksheets

MAX_UNPACKED_BYTES = 100_000_000


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: a worksheet, or the text split at one separator."""

    lines: Callable[[], Iterator[list[str]]]
    separator: str = ""
    worksheet: Worksheet | None = None
    has_decimal_commas: bool = False

    @property
    def title(self) -> str:
        return self.worksheet.title if self.worksheet else ""

    @property
    def hidden(self) -> bool:
        return bool(self.worksheet and self.worksheet.hidden)

    def lines_under(self, header: int) -> Iterator[tuple[int, list[str]]]:
        """With their numbers. A cell merged across columns is in each of them."""
        if self.worksheet:
            self.worksheet.require_results()
        lines = self.worksheet.lines(header + 1) if self.worksheet else self.lines()
        return islice(enumerate(lines, 1), header, None)


def sheets_in(name: str, content: bytes) -> list[Sheet]:
    if name.lower().endswith((".xls", ".xlsb", ".ods", ".numbers")):
        raise InputError(f"{name}: Save the file as .xlsx or as CSV UTF-8.")
    if name.lower().endswith((".xlsx", ".xlsm")):
        return [Sheet(s.lines, worksheet=s) for s in worksheets(name, content, MAX_UNPACKED_BYTES)]
    content = decode(name, content).encode()  # A long text takes less room as UTF-8.
    commas = b";" in content and bool(re.search(rb";-?\d+,\d+[;\r\n]", content))
    return [
        Sheet(partial(_csv_lines, name, content, mark), mark, has_decimal_commas=commas)
        for mark in ",;\t|"
    ]


def _csv_lines(name: str, content: bytes, separator: str) -> Iterator[list[str]]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
        ended = True

    number = last_line = 0
    try:
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        for number, cells in enumerate(reader, 1):
            if ended:  # The reader looks past the last line only for a closing quotation mark.
                raise InputError(f"{name}, row {number}: A quotation mark is never closed.")
            if reader.line_num > last_line + 1 and any(
                _swallows_cells(c, separator) for c in cells
            ):
                raise InputError(
                    f"{name}, row {number}: A quotation mark on its own joins this row to a later "
                    "one. If it is a ditto mark, write the value in its place."
                )
            last_line = reader.line_num
            yield [] if cells == ["```"] else cells  # The end of a table copied from Markdown.
    except csv.Error:
        raise InputError(
            f"{name}, row {number + 1}: A cell is too long, or a quotation mark is never closed."
        ) from None


def _swallows_cells(cell: str, separator: str) -> bool:
    """Two quotation marks that each stand alone in a cell make one cell of all between them."""
    ends = {cell.strip(" ")[:1], cell.strip(" ")[-1:]}
    return (
        "\n" in cell.replace("\r", "\n") and separator in ends and ends <= {separator, "\r", "\n"}
    )
