"""kept.csv: the tables that are not asked, in the columns of tables.csv."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import islice
from statistics import median

import numpy as np

from bnbuild.files.assembly import ROUNDING, unrounded
from bnbuild.files.tables_csv import COLUMNS, MOST_BYTES, MOST_ROWS, probability_in
from bnbuild.maths.fitting.design import question_of, row_of
from bnbuild.maths.kept import KeptTables, shape_of
from bnbuild.maths.network import FloatArray
from elicitation.errors import InputError
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.rows import Repeats
from elicitation.files.tables import Row, parse_rows, read_table
from elicitation.maths.names import Names
from probabilities.files.answers import given_text, question_in, states_of
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe
from structure.maths.graph import Structure

KEPT = FolderTable("kept", COLUMNS, ("given",))
SOURCES = FolderTable("sources", ("variable", "source"))
PASTED = "Pasted table"
MOST_PASTED = 5000  # Rows that the page offers to fill in.
PROPORTIONS_UP_TO = 2  # Rows that usually total more are percentages.


def read_kept(folder: StudyFolder, structure: Structure) -> KeptTables:
    if not folder.has(KEPT.name):
        return {}
    table = read_table(
        folder.source(KEPT.name),
        required=[column for column in COLUMNS if column not in KEPT.optional],
        optional=KEPT.optional,
        most_bytes=MOST_BYTES,
        most_rows=MOST_ROWS,
    )
    names, repeats = Names(structure.order), Repeats()
    states = cache(lambda name: states_of(structure, name))
    shares: dict[Question, dict[str, float]] = defaultdict(dict)
    first_rows: dict[Question, Row] = {}

    def add(row: Row) -> None:
        name = row.name_in("variable", names)
        question, state = question_in(row, structure, name), row.name_in("state", states(name))
        shares[question][state] = value = probability_in(row)
        conflict = f"There are two probabilities for “{state}” of {describe(question)}."
        repeats.check(row, (question, state), value, conflict)
        first_rows.setdefault(question, row)

    table.parse(add)
    questions = {id(row): question for question, row in first_rows.items()}

    def whole(row: Row) -> tuple[Question, list[float]]:
        question = questions[id(row)]
        own, order = shares[question], structure[question.variable].states
        if missing := [state for state in order if state not in own]:
            raise row.error(f"{describe(question)} has no probability for “{missing[0]}”.")
        if abs((total := sum(own.values())) - 1) > ROUNDING:
            raise row.error(f"The probabilities of {describe(question)} total {total:.10g}, not 1.")
        return question, [own[state] for state in order]

    return tables_from(structure, parse_rows(first_rows.values(), whole), table.name)


def tables_from(
    structure: Structure, rows: Iterable[tuple[Question, list[float]]], file: str
) -> dict[str, FloatArray]:
    """Refuses a table that lacks a row."""
    tables: dict[str, FloatArray] = {}
    for question, values in rows:
        if (name := question.variable) not in tables:
            tables[name] = np.full(shape_of(structure, name), np.nan)
        tables[name][row_of(structure, question)] = values
    if problems := [
        f"{file}: There is no row for {describe(question_of(structure, name, tuple(row)))}."
        for name, table in tables.items()
        for row in np.argwhere(np.isnan(table[..., 0]))[:1].tolist()
    ]:
        raise InputError(*problems)
    return {name: unrounded(table) for name, table in tables.items()}


def write_kept(structure: Structure, kept: KeptTables) -> dict[str, str]:
    return KEPT.write(
        (name, given_text(question_of(structure, name, row).given), state, value)
        for name, table in sorted(kept.items())
        for row in np.ndindex(table.shape[:-1])
        for state, value in zip(structure[name].states, table[row].tolist(), strict=True)
    )


def pasting_grid(structure: Structure, name: str, table: FloatArray | None) -> str:
    """What `read_pasted` reads, with tabs between the cells as a spreadsheet copies them."""
    parents, states = structure.parents(name), structure[name].states
    text = io.StringIO()
    writer = csv.writer(text, csv.excel_tab, lineterminator="\n")
    writer.writerow([*parents, *states])
    for row in islice(np.ndindex(shape_of(structure, name)[:-1]), MOST_PASTED):
        given = [state for _, state in question_of(structure, name, row).given]
        figures = [""] * len(states) if table is None else [f"{100 * p:.6g}" for p in table[row]]
        writer.writerow([*given, *figures])
    return text.getvalue()


def read_pasted(text: str, structure: Structure, name: str) -> FloatArray:
    """A column for each cause and each state, in percentages or in proportions throughout."""
    parents, states = structure.parents(name), structure[name].states
    pasted = read_table((PASTED, text.encode()), required=[*parents, *states])
    repeats = Repeats()

    def figures(row: Row) -> list[float]:
        cells = {state: row.filled(state).removesuffix("%").rstrip() for state in states}
        return [row.parse_number(state, cell) for state, cell in cells.items()]

    if not (totals := [sum(own) for own in pasted.parse(figures)]):
        raise InputError(f"{PASTED}: It has headings, but no rows.")
    has_signs = any("%" in row.text(state) for row in pasted.rows for state in states)
    whole = 100 if has_signs or median(totals) > PROPORTIONS_UP_TO else 1

    def line(row: Row) -> tuple[Question, list[float]]:
        given = tuple((p, row.name_in(p, states_of(structure, p))) for p in parents)
        question, own = Question(name, given), figures(row)
        if min(own) < 0:
            raise row.error(f"{describe(question)} has a figure below 0.")
        if abs(sum(own) / whole - 1) > ROUNDING:
            raise row.error(f"{describe(question)} totals {sum(own):.10g}, not {whole}.")
        repeats.check(row, question, own, f"There are two rows for {describe(question)}.")
        return question, [figure / whole for figure in own]

    return tables_from(structure, pasted.parse(line), PASTED)[name]
