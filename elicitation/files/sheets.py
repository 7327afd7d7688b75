"""The cells of a CSV file or a workbook, as text, before any header is known."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from elicitation.errors import InputError
from elicitation.files.sources import decode

MAX_UNPACKED_BYTES = 100_000_000


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: a worksheet, or the text split at one separator."""

    lines: Callable[[], Iterator[list[str]]]
    separator: str = ""


def sheets_in(name: str, content: bytes) -> list[Sheet]:
    if name.lower().endswith((".xls", ".ods", ".numbers")):
        raise InputError(f"{name}: Save the file as .xlsx or as CSV UTF-8.")
    if name.lower().endswith(".xlsx"):
        return [Sheet(partial(_worksheet_lines, name, s)) for s in _worksheets(name, content)]
    content = decode(name, content).encode()  # A long text takes less room as UTF-8.
    return [Sheet(partial(_csv_lines, name, content, mark), mark) for mark in ",;\t|"]


def _csv_lines(name: str, content: bytes, separator: str) -> Iterator[list[str]]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
        ended = True

    number = 0
    try:
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        for number, cells in enumerate(reader, 1):
            if ended:  # The reader looks past the last line only for a closing quotation mark.
                raise InputError(f"{name}, row {number}: A quotation mark is never closed.")
            yield cells
    except csv.Error:
        raise InputError(
            f"{name}, row {number + 1}: A cell is too long, or a quotation mark is never closed."
        ) from None


def _worksheets(name: str, content: bytes) -> list[Any]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_UNPACKED_BYTES:
            with warnings.catch_warnings(action="ignore"):  # About styles, which we do not read.
                book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise _damaged(name) from None
    limit = MAX_UNPACKED_BYTES // 10**6
    raise InputError(f"{name}: The workbook unpacks to over the limit of {limit} MB.")


def _worksheet_lines(name: str, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs record a size smaller than the sheet.
    try:
        for cells in sheet.iter_rows():
            yield [_shown(cell) for cell in cells]
    except Exception:
        raise _damaged(name) from None


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        # Typing 12% stores 0.12.
        return f"{value * 100:.15g}%" if cell.number_format.endswith("%") else f"{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _damaged(name: str) -> InputError:
    return InputError(f"{name}: The workbook is damaged, has a password, or is not an .xlsx file.")
