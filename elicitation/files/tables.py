"""The one reader of CSV files and workbooks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from elicitation.errors import InputError, quoted
from elicitation.files.headers import (
    Header,
    check_sheets_agree,
    cleaned,
    find_headers,
    header_problems,
    near_misses,
)
from elicitation.files.notes import note
from elicitation.files.rows import Layout, Row
from elicitation.files.sheets import sheets_in
from elicitation.files.sources import Content, Source, load, streamed

__all__ = ["InputTable", "Row", "Source", "read_table"]

MAX_ROWS = 500_000
MAX_CELLS = 10_000_000
MAX_STREAMED_CELLS = 500_000_000
MAX_PROBLEMS = 20
DITTO_MARKS = frozenset({'"', "''", "”", "“", "〃", "ditto", "Ditto"})

T = TypeVar("T")


@dataclass(frozen=True)
class InputTable:
    name: str
    columns: tuple[str, ...]  # Known ones as the caller spelled them; the rest as typed.
    rows: tuple[Row, ...]

    def parse(self, read_row: Callable[[Row], T]) -> list[T]:
        """`read_row` of every row, or one `InputError` that holds the problems of them all."""
        return list(parse_rows(self.rows, read_row))


def parse_rows(rows: Iterable[Row], read_row: Callable[[Row], T]) -> Iterator[T]:
    problems: list[str] = []
    for row in rows:
        if len(problems) >= MAX_PROBLEMS:
            problems.append(f"{row.layout.file}: Rows from {row.number} on are not yet checked.")
            break
        try:
            yield read_row(row)
        except InputError as error:
            problems.extend(error.problems)
    if problems:
        raise InputError(*problems)


def read_table(
    source: Source,
    *,
    required: Sequence[str] = (),
    optional: Iterable[str] = (),
    free_form: bool = False,
    most_bytes: int = 0,
    most_rows: int = 0,
) -> InputTable:
    """Read the rows under the header, which is the row that names most of the given columns.

    Every sheet that has the header is read. Other columns are noted as unused, or refused if they
    look meant for us, unless the table is `free_form` or has no required column. A limit of 0 is
    the usual one.
    """
    name, content = load(source, most_bytes)
    known = [*dict.fromkeys([*required, *optional])]
    headers = _headers(name, content, required, known)
    check_sheets_agree(name, headers, known)
    rows: list[Row] = []
    for header in headers:
        sheet = header.sheet.title if len(headers) > 1 else ""
        layout = _layout(name, header, sheet, rows[-1].number if rows else 0)
        own = [*rows_under(header, layout, most_rows=most_rows)]
        if required and not free_form:
            _account_for_columns(name, header, known, own)
            _check_nothing_is_implied(own, required)
        rows += own
    columns = [*headers[0].columns]
    for header in headers[1:]:
        columns += [column for column in header.columns if column not in columns]
    return InputTable(name, tuple(filter(None, columns)), tuple(rows))


def stream_table(
    source: Source,
    *,
    required: Sequence[str] = (),
    optional: Iterable[str] = (),
    blank_rows: list[int] | None = None,
) -> tuple[str, tuple[str, ...], Iterator[Row]]:
    """The parts of a free-form `Table` of patients, whose rows are too many to hold at once.

    Patients are known by their row numbers, so they must be on one sheet. As the rows are read,
    `blank_rows` gains those such as “,,”, which is how a patient with nothing recorded is saved.
    """
    name, content = streamed(source)
    header, *others = _headers(name, content, required, [*required, *optional])
    if others:
        titles = quoted([each.sheet.title for each in (header, *others)])
        raise InputError(
            f"{name}: The sheets {titles} each hold such a table. "
            "Put all the rows on one sheet, or save the one that you want as a file of its own."
        )
    most_cells = MAX_STREAMED_CELLS if isinstance(content, Path) and header.sheet.separator else 0
    rows = rows_under(header, _layout(name, header), blank_rows, most_cells=most_cells)
    return name, tuple(filter(None, header.columns)), rows


def _headers(
    name: str, content: Content, required: Sequence[str], known: list[str]
) -> list[Header]:
    headers = find_headers(name, sheets_in(name, content), known)
    problems: list[str] = []
    for header in headers:
        layout = _layout(name, header, header.sheet.title if len(headers) > 1 else "")
        row = Row(layout, header.number, header.cells)
        problems += map(row.problem, header_problems(header, required, known))
    if problems:
        raise InputError(*problems)
    return headers


def _layout(name: str, header: Header, sheet: str = "", rows_before: int = 0) -> Layout:
    positions = {text: i for line in (header.cells, header.columns) for i, text in enumerate(line)}
    semicolons, commas = header.sheet.separator == ";", header.sheet.has_decimal_commas
    return Layout(name, positions, semicolons, sheet, rows_before, semicolons and commas)


def rows_under(
    header: Header,
    layout: Layout,
    blank_rows: list[int] | None = None,
    most_rows: int = 0,
    most_cells: int = 0,
) -> Iterator[Row]:
    most_rows, most_cells = most_rows or MAX_ROWS, most_cells or MAX_CELLS
    separator, width, cells_read = header.sheet.separator, len(header.cells), 0
    full = sum(map(bool, header.cells))
    blank_rows = [] if blank_rows is None else blank_rows
    gap: list[int] = []  # Blank rows that count only if a filled one follows.
    for number, line in header.sheet.lines_under(header.number):
        cells_read += len(line)
        row = Row(layout, layout.rows_before + number, cleaned(line))
        filled, saved = any(row.cells), bool(separator) and len(line) >= full
        if cells_read > most_cells or (
            row.number > header.number + most_rows and (filled or saved)
        ):
            raise row.error(
                f"A table may hold {most_rows:,} rows and {most_cells:,} cells at most."
            )
        if not filled:
            if saved:
                blank_rows.append(number)
            elif not separator or width == 1:
                gap.append(number)
            continue
        if separator and any(row.cells[width:]):
            raise row.error(
                "The row has more cells than the header. Put quotation marks around any value "
                f"that holds “{separator}”."
            )
        if len(line) < width and separator and separator in line:
            raise row.error("If the quotation marks are ditto marks, write the values instead.")
        if gap:
            blank_rows += gap
            gap.clear()
        if full == 1 or row.cells != header.cells:  # Tables pasted together repeat their header.
            yield row


def _account_for_columns(name: str, header: Header, known: list[str], rows: list[Row]) -> None:
    for column in known:
        if column not in header.columns and (typed := near_misses(header, column, known)):
            raise InputError(
                f"{name}, row {header.number}: Is “{typed[0]}” the column “{column}”? "
                "If so, give it that heading. If not, give it a different one, or remove it."
            )
    if unused := [column for column in header.columns if column and column not in known]:
        note(f"{name}: Unused columns: {quoted(unused)}.")
    headed = {place for place, column in enumerate(header.columns) if column}
    sizes = [len(headed)] if all(header.columns) else []  # Of rows with no cell to look at.
    wider = (row.cells for row in rows if len(row.cells) not in sizes)
    for place in sorted({i for cells in wider for i, cell in enumerate(cells) if cell} - headed):
        note(f"{name}: Column {place + 1} has no heading, and is unused.")


def _check_nothing_is_implied(rows: list[Row], required: Sequence[str]) -> None:
    """People leave a cell blank, or put a ditto mark, to mean “as above”."""
    for row in rows[1:]:
        if not DITTO_MARKS.isdisjoint(row.cells):
            for column in required:
                if row.text(column) in DITTO_MARKS:
                    raise row.error(f"“{column}” is a ditto mark. Write the value in its place.")
    for above, row in pairwise(rows):
        if above.text("round") not in ("", "1") and not row.text("round"):
            note(row.problem("A blank “round” is read as round 1, not as the round above it."))
            break
