"""A study folder's published figures and impossible states, and the network built from it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import msgspec

from bnbuild.files.kept import read_kept
from bnbuild.maths.build import Build, build_network
from bnbuild.maths.fitting.figure_checks import MOST_PATIENTS
from bnbuild.maths.fitting.known import (
    Impossible,
    PublishedFigure,
    figure_question,
    proportions_from,
)
from bnbuild.maths.kept import KeptTables
from elicitation.errors import InputError
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.notes import note
from elicitation.files.rows import Repeats
from elicitation.files.tables import InputTable, Row, parse_rows
from elicitation.maths.names import Names
from probabilities.files.answers import question_in, read_answers, states_given, states_of
from probabilities.maths.answers import Question, RowAnswer
from probabilities.maths.questions import describe
from structure.files.study import read_structure
from structure.maths.graph import Structure

CELL = ("variable", "given", "state")
LITERATURE = FolderTable(
    "literature",
    (*CELL, "percent", "citation", "same_population", "n"),
    ("given", "same_population", "n"),
)
IMPOSSIBLE = FolderTable("impossible", (*CELL, "reason"), ("given",))


def read_figures(folder: StudyFolder, structure: Structure) -> list[PublishedFigure]:
    return figures_in(LITERATURE.read(folder), structure) if folder.has("literature") else []


class _Source(NamedTuple):
    """What the rows of one figure have in common. A question has one exact figure at most."""

    question: Question
    n: int | None
    citation: str


def figures_in(table: InputTable, structure: Structure) -> list[PublishedFigure]:
    """A figure takes a row for each state that it gives. Of two states, one is enough."""
    names, repeats = Names(structure.order), Repeats()
    percents: dict[_Source, dict[str, float]] = defaultdict(dict)
    rows: dict[_Source, list[Row]] = defaultdict(list)
    same_population: dict[_Source, bool] = defaultdict(bool)
    sources: dict[int, _Source] = {}

    def add(row: Row) -> None:
        name, n = row.name_in("variable", names), row.whole_in("n", 1, MOST_PATIENTS)
        given = states_given(row, structure, names)
        question = figure_question(structure, name, given)
        state = row.name_in("state", states_of(structure, name))
        if name in given:
            raise row.error(f"“given” cannot name “{name}” itself.")
        source = _Source(question, n, row.text("citation") if n else "")
        percent = row.number_in("percent", percent=True)
        if percent is None or not 0 <= percent <= 100:
            raise row.error(f"“percent” must be from 0 to 100, not “{row.text('percent')}”.")
        conflict = f"There are two figures for “{state}” of {describe(question)}."
        repeats.check(row, (source, state), percent, conflict)
        if row.text("same_population"):
            same_population[source] = row.flag_in("same_population")
            conflict = f"“same_population” is both yes and no for {describe(question)}."
            repeats.check(row, source, same_population[source], conflict)
        percents[source][state], sources[id(row)] = percent, source
        rows[source].append(row)

    def figure(first: Row) -> PublishedFigure:
        question, n, _ = source = sources[id(first)]
        citations = dict.fromkeys(filter(None, (row.text("citation") for row in rows[source])))
        if not citations:
            raise first.error(f"The figure for {describe(question)} needs a citation.")
        if n is None and any(
            other.question == question
            and other.citation in citations
            and percents[other].keys().isdisjoint(percents[source])
            for other in percents
        ):
            raise first.error(f"Give “n” on every row of the figure for {describe(question)}.")
        try:
            proportions = proportions_from(structure[question.variable], percents[source])
        except InputError as error:
            raise first.error(*error.problems) from None
        citation = "; ".join(citations)
        return PublishedFigure(question, proportions, citation, same_population[source], n)

    table.parse(add)
    return list(parse_rows((own[0] for own in rows.values()), figure))


def read_impossible(folder: StudyFolder, structure: Structure) -> list[Impossible]:
    if not folder.has("impossible"):
        return []
    table, names = IMPOSSIBLE.read(folder), Names(structure.order)
    return table.parse(lambda row: Impossible(*_cell(row, structure, names), row.filled("reason")))


def _cell(row: Row, structure: Structure, names: Names) -> tuple[Question, str]:
    name = row.name_in("variable", names)
    return question_in(row, structure, name), row.name_in("state", states_of(structure, name))


class _Placed(msgspec.Struct):
    name: str
    position: list[Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]] = []


class _Export(msgspec.Struct):
    variable: list[_Placed] = []


def read_positions(folder: StudyFolder) -> dict[str, tuple[float, float]]:
    """The structure editor's, which an export holds in study.json."""
    if (file := folder.file("study.json")) is None:
        return {}
    try:
        rows = msgspec.json.decode(file[1], type=_Export).variable
    except (msgspec.DecodeError, RecursionError) as error:
        note(f"{file[0]}: Its positions cannot be read, so the network is laid out afresh: {error}")
        return {}
    return {r.name: (r.position[0], r.position[1]) for r in rows if len(r.position) == 2}


def build_folder(
    folder: StudyFolder,
    answers: Sequence[RowAnswer] | None = None,
    kept: KeptTables | None = None,
    tables_only: bool = False,
) -> Build:
    """From the folder's own answers and kept tables, unless others are given."""
    structure = read_structure(folder)
    kept = read_kept(folder, structure) if kept is None else kept
    if answers is None:
        answers = read_answers(folder, structure) if folder.has("answers") or not kept else ()
    figures, impossible = read_figures(folder, structure), read_impossible(folder, structure)
    try:
        build = build_network(
            structure,
            answers,
            folder.settings,
            figures=figures,
            impossible=impossible,
            kept=kept,
            tables_only=tables_only,
        )
    except InputError as error:
        raise InputError(*(f"{folder.name}: {problem}" for problem in error.problems)) from None
    return replace(build, network=build.network.placed_at(read_positions(folder)))
