"""A study folder's published figures and impossible states, and the network built from it."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated

import msgspec

from bnbuild.files.kept import read_kept
from bnbuild.maths.build import Build, build_network
from bnbuild.maths.fitting.known import Impossible, PublishedRow, proportions_from
from elicitation.errors import InputError
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.notes import note
from elicitation.files.rows import Repeats
from elicitation.files.tables import Row, parse_rows
from elicitation.maths.names import Names
from probabilities.files.answers import question_in, read_answers, states_of
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe
from structure.files.study import read_structure
from structure.maths.graph import Structure

CELL = ("variable", "given", "state")
LITERATURE = FolderTable(
    "literature", (*CELL, "percent", "citation", "same_population"), ("given", "same_population")
)
IMPOSSIBLE = FolderTable("impossible", (*CELL, "reason"), ("given",))


def read_figures(folder: StudyFolder, structure: Structure) -> list[PublishedRow]:
    """A figure takes a row for each state, or one row where there are two."""
    if not folder.has("literature"):
        return []
    table = LITERATURE.read(folder)
    names, repeats = Names(structure.order), Repeats()
    percents: dict[Question, dict[str, float]] = defaultdict(dict)
    rows: dict[Question, list[Row]] = defaultdict(list)
    same_population: dict[Question, bool] = defaultdict(bool)

    def add(row: Row) -> None:
        question, state = _cell(row, structure, names)
        percent = row.number_in("percent", percent=True)
        if percent is None or not 0 <= percent <= 100:
            raise row.error(f"“percent” must be from 0 to 100, not “{row.text('percent')}”.")
        conflict = f"There are two figures for “{state}” of {describe(question)}."
        repeats.check(row, (question, state), percent, conflict)
        if row.text("same_population"):
            same_population[question] = row.flag_in("same_population")
            conflict = f"“same_population” is both yes and no for {describe(question)}."
            repeats.check(row, question, same_population[question], conflict)
        percents[question][state] = percent
        rows[question].append(row)

    def figure(first: Row) -> PublishedRow:
        question, _ = _cell(first, structure, names)
        citations = dict.fromkeys(filter(None, (row.text("citation") for row in rows[question])))
        if not citations:
            raise first.error(f"The figure for {describe(question)} needs a citation.")
        try:
            proportions = proportions_from(structure[question.variable], percents[question])
        except InputError as error:
            raise first.error(*error.problems) from None
        return PublishedRow(question, proportions, "; ".join(citations), same_population[question])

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


def build_folder(folder: StudyFolder) -> Build:
    structure = read_structure(folder)
    kept = read_kept(folder, structure)
    answers = read_answers(folder, structure) if folder.has("answers") or not kept else ()
    figures, impossible = read_figures(folder, structure), read_impossible(folder, structure)
    try:
        build = build_network(
            structure, answers, folder.settings, figures=figures, impossible=impossible, kept=kept
        )
    except InputError as error:
        raise InputError(*(f"{folder.name}: {problem}" for problem in error.problems)) from None
    return replace(build, network=build.network.placed_at(read_positions(folder)))
