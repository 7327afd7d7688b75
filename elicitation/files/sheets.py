"""The cells of a CSV file or an Excel workbook, as text, before any header is known."""

import csv
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from elicitation.errors import InputError
from elicitation.files.sources import Content, load, pieces, text_opener

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
# A formula with no result beside it. One whose result is empty text has the type "str".
_UNCALCULATED = re.compile(
    rb"""<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*>\s*<f\b[^>]*(?:/>|>[^<]*</f>)"""
    rb"""\s*(?:<v\s*/>|<v></v>)?\s*</c>"""
)
# In a number format: quoted text, an escaped character, padding, and a colour or condition.
_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
_DECIMAL_COMMA = re.compile(r";-?[0-9]+,[0-9]+[;\r\n]")
MAX_UNPACKED_BYTES = 100_000_000


class Worksheet:
    def __init__(self, file: str, sheet: Any) -> None:
        self._file, self._sheet = file, sheet
        self.title: str = sheet.title
        self.hidden: bool = sheet.sheet_state != "visible"

    def lines(self, across_from: int | None = None) -> Iterator[list[str]]:
        """A merged cell fills its rows, and from row `across_from` on, its columns too."""
        self._sheet.reset_dimensions()  # Some programs record a size smaller than the sheet.
        merging: list[tuple[int, int, int, str]] = []
        try:
            for number, cells in enumerate(self._sheet.iter_rows(), 1):
                line = [_shown(cell) for cell in cells]
                merging = [merge for merge in merging if merge[2] >= number]
                for left, right, bottom in self._merged.get(number, ()):
                    last = right if across_from and number >= across_from else left
                    merging.append((left, last, bottom, "".join(line[left - 1 : left])))
                for left, last, _, text in merging if any(line) else ():
                    line += [""] * (last - len(line))
                    line[left - 1 : last] = [text] * (last - left + 1)
                yield line
        except Exception:
            raise _damaged(self._file) from None

    def require_results(self) -> None:
        """A program other than a spreadsheet may save a formula without calculating it."""
        with self._sheet._get_source() as xml:
            found = _UNCALCULATED.search(xml.read())
        if found:
            raise InputError(
                f"{self._file}, sheet “{self.title}”, cell {found[1].decode()}: The formula has no "
                "saved result. Open the workbook in Excel or LibreOffice, and save it again."
            )

    @cached_property
    def _merged(self) -> dict[int, list[tuple[int, int, int]]]:
        """By top row. openpyxl lists them only if it holds the whole workbook in memory."""
        from openpyxl.utils import range_boundaries

        merged = defaultdict(list)
        with self._sheet._get_source() as xml:
            for cells in _MERGED.findall(xml.read()):
                left, top, right, bottom = range_boundaries(cells.decode())
                merged[top].append((left, right, bottom))
        return merged


def worksheets(name: str, content: bytes, most_bytes: int) -> list[Worksheet]:
    """The visible ones come first."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= most_bytes:
            with warnings.catch_warnings(action="ignore"):  # About styles, which we do not read.
                book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return sorted((Worksheet(name, s) for s in book.worksheets), key=lambda s: s.hidden)
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise _damaged(name) from None
    raise InputError(f"{name}: The workbook unpacks to over the limit of {most_bytes // 10**6} MB.")


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        factor, sign = _percent_style(cell.number_format)
        return f"{value * factor:.15g}{sign}"
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


@cache
def _percent_style(number_format: str) -> tuple[int, str]:
    """Typing 12% stores 0.12. A per cent sign that is quoted or escaped multiplies nothing."""
    if "%" in _LITERAL.sub("", number_format):
        return 100, "%"
    return 1, "%" if re.search(r"(?<![_*])%", number_format) else ""


def _damaged(name: str) -> InputError:
    return InputError(f"{name}: The workbook is damaged, has a password, or is not an .xlsx file.")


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


def sheets_in(name: str, content: Content) -> list[Sheet]:
    if name.lower().endswith((".xls", ".xlsb", ".ods", ".numbers")):
        raise InputError(f"{name}: Save the file as .xlsx or as CSV UTF-8.")
    if name.lower().endswith((".xlsx", ".xlsm")):
        whole = load(content)[1] if isinstance(content, Path) else content
        return [Sheet(s.lines, worksheet=s) for s in worksheets(name, whole, MAX_UNPACKED_BYTES)]
    open_text = text_opener(name, content)
    commas = any(";" in piece and _DECIMAL_COMMA.search(piece) for piece in pieces(open_text))
    return [
        Sheet(partial(_csv_lines, name, open_text, mark), mark, has_decimal_commas=commas)
        for mark in ",;\t|"
    ]


def _csv_lines(name: str, open_text: Callable[[], IO[str]], separator: str) -> Iterator[list[str]]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        with open_text() as text:
            yield from text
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
