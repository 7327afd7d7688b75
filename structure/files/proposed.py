"""A list of proposed links, uploaded or pasted."""

from collections.abc import Iterable, Sequence

from elicitation.files.rows import Layout, Row
from elicitation.files.tables import InputTable, Source, read_table
from structure.files.pasted import cells_of
from structure.files.study import PROPOSED
from structure.maths.graph import Link


def uploaded_table(source: Source) -> InputTable:
    return read_table(source, required=Link._fields, optional=PROPOSED.optional)


def pasted_table(text: str) -> InputTable:
    """Each line holds the columns of proposed.csv, between tabs, arrows or else commas."""
    return listed_table(map(cells_of, text.splitlines()))


def listed_table(lines: Iterable[Sequence[str]]) -> InputTable:
    """The header may be left out."""
    layout = Layout("The list", {name: n for n, name in enumerate(PROPOSED.columns)}, False)
    rows = []
    for number, line in enumerate(lines, 1):
        cells = [" ".join(cell.split()) for cell in line]
        if any(cells[len(PROPOSED.columns) :]):
            cause = "It has over four columns. Put quotation marks around text that holds commas."
            raise Row(layout, number, cells).error(cause)
        if any(cells) and tuple(cell.casefold() for cell in cells[:2]) != Link._fields:
            rows.append(Row(layout, number, cells))
    return InputTable(layout.file, PROPOSED.columns, tuple(rows))
