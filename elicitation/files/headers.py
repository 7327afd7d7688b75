"""Finding a table's header on each sheet that holds the table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from elicitation.errors import InputError, quoted
from elicitation.files.notes import note
from elicitation.files.output import unescape
from elicitation.files.rows import column_key
from elicitation.files.sheets import Sheet
from elicitation.maths.names import is_near_miss, name_key

HEADER_WITHIN = 50

_NAMES_A_ROUND = re.compile(r"round|^r\W*\d", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    number: int
    cells: list[str]
    columns: list[str]  # Known ones as the caller spelled them; the rest as typed.


def cleaned(line: list[str]) -> list[str]:
    cells = [*map(str.strip, line)]
    return [*map(unescape, cells)] if "'" in "".join(cells) else cells


def find_headers(name: str, sheets: list[Sheet], known: list[str]) -> list[Header]:
    """One for a CSV file. For a workbook, one for each sheet with the table; the rest are noted."""
    keys = {column_key(column) for column in known}

    def likeness(row: tuple[int, list[str]]) -> tuple[int, int]:
        found = len(keys.intersection(map(column_key, row[1])))
        return found, 0 if found else sum(map(bool, row[1]))

    headers = []
    for sheet in sheets:
        if row := max(first_rows(sheet), key=likeness, default=None):
            headers.append(Header(sheet, *row, _spelled_as(known, row[1])))
    if not headers:
        raise InputError(f"{name}: The file is empty. It needs a header row.")
    best = max(headers, key=lambda header: likeness((header.number, header.cells)))
    if best.sheet.separator:
        return [best]
    alike = [h for h in headers if _is_alike(h, best, keys) and _has_rows(h)]
    used = [h for h in alike if not h.sheet.hidden] or alike or [best]
    if unused := [header.sheet.title for header in headers if header not in used]:
        note(f"{name}: Unused sheets: {quoted(unused)}.")
    return used


def header_problems(header: Header, required: Sequence[str], known: list[str]) -> list[str]:
    counts = Counter(header.columns)
    return [
        *(
            f"The header has no column “{column}”."
            + "".join(f" Is it “{typed}”?" for typed in near_misses(header, column, known)[:1])
            for column in required
            if not counts[column]
        ),
        *(f"The header has “{c}” more than once." for c in counts if counts[c] > 1 and c in known),
    ]


def near_misses(header: Header, column: str, known: list[str]) -> list[str]:
    return [typed for typed in header.columns if typed not in known and is_near_miss(typed, column)]


def check_sheets_agree(name: str, headers: list[Header], known: list[str]) -> None:
    """Sheets read as one table need the same columns, and none may rely on its name."""
    titles = [header.sheet.title for header in headers]
    for column in known:
        lacking = [header.sheet.title for header in headers if column not in header.columns]
        needed = column == "round" and len(titles) > 1 and any(map(_NAMES_A_ROUND.search, titles))
        if lacking and (needed or lacking != titles):
            raise InputError(
                f"{name}: The sheets {quoted(titles)} are read as one table. "
                f"Add the column “{column}” to {quoted(lacking)}."
            )


def _is_alike(header: Header, best: Header, keys: set[str]) -> bool:
    own, wanted = ({column_key(cell) for cell in h.cells if cell} for h in (header, best))
    return 2 * len(own & wanted) > len(own) or 2 * len(own & keys) > max(2, len(wanted & keys))


def _has_rows(header: Header) -> bool:
    return any(map(any, islice(header.sheet.lines(), header.number, None)))


def first_rows(sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    with suppress(InputError):  # Text split at the wrong separator may not parse.
        for number, line in enumerate(islice(sheet.lines(), HEADER_WITHIN), 1):
            if any(cells := cleaned(line)):
                yield number, cells


def _spelled_as(known: list[str], headings: list[str]) -> list[str]:
    loose = {column_key(column): column for column in known}
    close = {name_key(column): column for column in known}
    return [
        typed if typed in known else close.get(name_key(typed), loose.get(column_key(typed), typed))
        for typed in headings
    ]
