"""An existing score, and a recorded outcome, from columns of a file of patients."""

import math
from collections.abc import Sequence

import numpy as np

from bnbuild.maths.network import FloatArray, Node
from bnbuild.maths.states import find_state
from elicitation.errors import InputError
from elicitation.files.tables import Row, Source, parse_rows, stream_table
from validation.files.cases import MISSING, no_patients, without_totals

LISTED = 12


def read_score(source: Source, column: str, file_rows: Sequence[int]) -> FloatArray:
    """For each of these rows; NaN where it is missing."""

    def score(row: Row) -> tuple[int, float | None]:
        missing = row.text(column).lower() in MISSING
        return row.number, None if missing else row.number_in(column, percent=True)

    found = dict(parse_rows(stream_table(source, required=[column])[2], score))
    return np.array([found.get(number) for number in file_rows], dtype=float)


def read_outcome(
    source: Source, column: str, state: str
) -> tuple[list[int], FloatArray, list[str]]:
    """The rows; for each, 1 for `state`, 0 for another and NaN if missing; and those others."""
    name, columns, rows = stream_table(source, required=[column])
    typed = {row.number: row.text(column) for row in without_totals(rows, columns, [column])}
    if not typed:
        raise no_patients(name)
    wanted = Node(column, (state, "\0"), (), np.full(2, 0.5))
    meanings = dict.fromkeys(typed.values(), 0.0)
    for text in meanings:
        if find_state(wanted, text) == 0:
            meanings[text] = 1.0
        elif text.lower() in MISSING:
            meanings[text] = math.nan
    others = [text for text, meaning in meanings.items() if meaning == 0][:LISTED]
    if len(others) > 1 and 1 not in meanings.values():
        listed = ", ".join(f"“{text}”" for text in others)
        raise InputError(f"{name}: “{column}” is never “{state}”. Its values include {listed}.")
    return list(typed), np.array([meanings[text] for text in typed.values()]), others
