"""Finding a survey's header, when none of its headings is known beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from elicitation.errors import InputError
from elicitation.files.headers import Header, first_rows
from elicitation.files.rows import Layout, Row, column_key
from elicitation.files.sheets import Sheet, sheets_in
from elicitation.files.tables import rows_under
from elicitation.maths.names import Names
from elicitation.statements.files.cells import SCALE_WORD, cell_in

MAX_COLUMNS = 10_000
MAX_PEOPLE = 10_000


@dataclass(frozen=True)
class SurveySheet:
    headings: Sequence[str]
    rows: list[Row]
    sheet: str
    sheets: list[str]  # Every worksheet that holds anything.
    other_sheets: list[str]  # Those that may also hold ratings, unless one was chosen.


def read_grid(name: str, content: bytes, chosen: str | None) -> SurveySheet | None:
    """None for a file that has a row for each rating."""
    tops = [top for sheet in sheets_in(name, content) if (top := _top(sheet))]
    if not tops:
        raise InputError(f"{name}: The file is empty. It needs a header row.")
    if any(_is_long_form(row.cells) for top in tops for row in top):
        return None
    titles = [title for top in tops if (title := top[0].sheet.title)]
    if chosen and titles:
        title = Names(titles, f"sheet of {name} for statement_sheet")[chosen]
        tops = [top for top in tops if top[0].sheet.title == title]
    top = max(tops, key=lambda top: (_scores(top), max(len(row.cells) for row in top)))
    other_sheets = [t[0].sheet.title for t in tops if titles and t is not top and _scores(t)]
    header = _header(name, top)
    rows = list(islice(rows_under(header, Layout(name, {}, False)), MAX_PEOPLE + 1))
    width = max([len(header.cells), *(len(row.cells) for row in rows)])
    if width > MAX_COLUMNS or len(rows) > MAX_PEOPLE:
        limits = f"{MAX_COLUMNS:,} columns and {MAX_PEOPLE:,} rows"
        raise InputError(f"{name}: A survey may have {limits} at most.")
    headings = [*header.cells, *[""] * (width - len(header.cells))]
    return SurveySheet(headings, rows, header.sheet.title, titles, other_sheets)


def _top(sheet: Sheet) -> list[Header]:
    return [Header(sheet, number, cells, cells) for number, cells in first_rows(sheet)]


def _is_long_form(cells: Sequence[str]) -> bool:
    keys = set(map(column_key, cells))
    return "item" in keys and not keys.isdisjoint(("score", "panellist"))


def _scores(top: list[Header]) -> int:
    cells = (cell_in(text) for row in top[1:] for text in row.cells if text)
    # Split at the wrong separator, "7,yes,8" looks like a score and its label.
    return sum(cell.is_score and not set(cell.label) & set(",;|") for cell in cells)


def _header(name: str, top: list[Header]) -> Header:
    """The fullest row above the answers. R and pandas leave its first heading blank."""
    above: list[Header] = []
    for row in top:
        if above and _holds_answers(row.cells, _fullness(above[-1].cells)):
            break
        above.append(row)
    header = max(above, key=lambda row: _fullness(row.cells))
    if _holds_answers(header.cells, len(header.cells)):
        raise InputError(
            f"{name}, row {header.number}: The row holds ratings, not headings. Give every column "
            "a heading, in one row above the answers."
        )
    return header


def _fullness(cells: Sequence[str]) -> int:
    """SurveyMonkey leaves blanks between headings, so its first one marks the row."""
    return len(cells) if column_key(cells[0]) == "respondent id" else sum(map(bool, cells[1:])) + 1


def _holds_answers(texts: Sequence[str], headings_above: int) -> bool:
    """Headings may be numbers too, but in order."""
    numbers = [
        cell.number
        for cell in map(cell_in, filter(None, texts))
        if cell.number is not None and cell.is_score and not cell.is_code
        if not cell.label or (len(cell.label) < 25 and SCALE_WORD.search(cell.step))
    ]
    if headings_above >= _fullness(texts):
        return len(numbers) * 2 >= len(texts) and numbers != sorted(set(numbers))
    return headings_above > 1 and numbers != list(range(1, len(numbers) + 1))
