"""A `percent` column that may hold proportions."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from statistics import median

from elicitation.errors import InputError
from elicitation.files.notes import note
from elicitation.files.tables import InputTable, Row
from elicitation.maths.names import name_key

UNITS = ("percentages", "proportions")
_SHARES = ("percent", "lowest", "highest")  # An answer's limits are in its own unit.
_QUESTION = ("scenario", "variable", "given", "state")


def in_percentages(table: InputTable, key: str, unit: str | None) -> InputTable:
    """`unit` is what study.toml says under `key`. A figure with a % sign is always a percentage."""
    if unit == "proportions":
        return replace(table, rows=tuple(table.parse(_multiplied)))
    if unit is None:
        _ask_if_in_doubt(table, key)
    return table


def _figure(row: Row, column: str = "percent") -> float | None:
    with suppress(InputError):  # The table's own reader reports it.
        return row.number_in(column, percent=True)
    return None


def _multiplied(row: Row) -> Row:
    cells = list(row.cells)
    for column in _SHARES if row.text("percent") else ():
        if (figure := _figure(row, column)) is None or "%" in row.text(column):
            continue
        if figure > 1:
            cause = f"study.toml says that these are proportions, but {figure:g} is over 1."
            raise row.error(cause)
        cells[row.layout.positions[column]] = f"{100 * figure:.15g}"
    return replace(row, cells=cells)


def _question(row: Row) -> tuple[str, ...]:
    return tuple(name_key(row.text(column)) for column in _QUESTION)


def _look_like_proportions(figures: list[tuple[Row, float]]) -> bool:
    return any(0.05 <= figure < 1 for _, figure in figures) and all(
        figure <= 1 and "%" not in row.text("percent") for row, figure in figures
    )


def _ask_if_in_doubt(table: InputTable, key: str) -> None:
    figures = [(row, figure) for row in table.rows if (figure := _figure(row)) is not None]
    if _look_like_proportions(figures):
        most = max(figure for _, figure in figures if figure < 1)
        doubt = (
            f"{table.name}: No “percent” is over 1. Does {most:g} mean {most:g}% or "
            f'{100 * most:g}%? In study.toml, write {key} = "percentages" or {key} = "proportions".'
        )
        if len({_question(row) for row, _ in figures}) > 1:
            raise InputError(doubt)
        note(f"{doubt} It is read as {most:g}%.")  # One rare thing is nothing unusual.
    by_person, by_question = defaultdict(list), defaultdict(list)
    for row, figure in figures:
        by_person[name_key(row.text("panellist"))].append((row, figure))
        by_question[_question(row)].append(figure)
    for own in filter(_look_like_proportions, by_person.values()):
        if len({q for row, _ in own if median(by_question[q := _question(row)]) > 10}) > 1:
            raise own[0][0].error(
                f"No “percent” of {own[0][0].text('panellist')} is over 1, unlike the others'. "
                "If they are proportions, multiply them by 100. If not, write % after them."
            )
