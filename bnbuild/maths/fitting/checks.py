"""What stops a build. Every reason is found before any table is fitted."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from bnbuild.maths.fitting import fenton
from bnbuild.maths.fitting.design import Design, Row, question_of, row_of
from bnbuild.maths.fitting.known import PublishedFigure, whole_rows
from probabilities.maths.answers import NeverOffer, Question, RowAnswer
from probabilities.maths.questions import describe, determining_questions
from structure.maths.graph import Structure
from structure.maths.size import size_problems
from variables.maths.checks import MODELS
from variables.maths.definitions import Kind

MAX_NAMED = 1000


def model_problems(structure: Structure, name: str) -> Iterator[str]:
    variable = structure[name]
    parents = [structure[parent] for parent in structure.parents(name)]
    rows = math.prod(len(parent.states) for parent in parents)
    yield from size_problems(structure, name)
    if variable.model not in ("", *MODELS):
        yield f"“{name}” has the model “{variable.model}”. Choose from {', '.join(MODELS)}."
    elif baseline := structure.baseline_of(name):
        if variable.model not in ("", "logistic", "table"):
            yield f"“{name}” adds to “{baseline}” on the log-odds, so use logistic or table."
    elif variable.model in fenton.CENTRES:
        if labelled := [parent.name for parent in parents if parent.kind is Kind.LABELLED]:
            yield f"{variable.model} for “{name}” needs ordered parents; “{labelled[0]}” is not."
        if rows * fenton.POINTS ** len(parents) > fenton.MAX_COMBINATIONS:
            yield f"“{name}” has too many parents for {variable.model}. Use the ranked model."


def question_problems(structure: Structure, questions: Iterable[Question]) -> Iterator[str]:
    variables = {variable.name: variable for variable in structure.variables}
    for question in questions:
        name, given = question.variable, dict(question.given)
        if (
            name not in variables
            or tuple(sorted(given)) != structure.parents(name)
            or any(state not in variables[parent].states for parent, state in given.items())
        ):
            yield f"{describe(question)} is not a question in this structure."


def answer_problems(structure: Structure, answers: Sequence[RowAnswer]) -> Iterator[str]:
    for answer in answers:
        if not answer.value.suits(structure[answer.question.variable]):
            yield f"An answer to {describe(answer.question)} does not suit that kind of variable."


def answered_rows(
    structure: Structure, answers: Iterable[RowAnswer], figures: Iterable[PublishedFigure]
) -> dict[str, list[Row]]:
    """Only a treatment that has usual care to fall back on can do without a figure."""
    questions = {figure.question for figure in whole_rows(structure, figures)} | {
        answer.question
        for answer in answers
        if not isinstance(answer.value, NeverOffer)
        or structure.baseline_of(answer.question.variable)
    }
    rows: dict[str, list[Row]] = {name: [] for name in structure.order}
    for question in sorted(questions):
        rows[question.variable].append(row_of(structure, question))
    return rows


def missing_questions(structure: Structure, name: str, rows: Sequence[Row]) -> list[Question]:
    """Those that, with the answered `rows`, would give every link an answer that bears on it."""
    if structure[name].model == "table":
        answered, shape = set(rows), Design.of(structure, name, []).shape
        lacking = (row for row in np.ndindex(shape) if row not in answered)
        return [question_of(structure, name, row) for row in islice(lacking, MAX_NAMED)]
    rows, missing = list(rows), []
    for question in determining_questions(structure, name):
        row = row_of(structure, question)
        untold = untold_parents(structure, name, rows)
        if not rows or any(row[axis] != rows[0][axis] for axis in untold):
            rows.append(row)
            missing.append(question)
    return missing


def untold_parents(structure: Structure, name: str, rows: Collection[Row]) -> list[int]:
    """The axis of each of the variable's own parents that has the same state in all of `rows`."""
    own, parents = structure.own_parents(name), enumerate(structure.parents(name))
    return [axis for axis, p in parents if p in own and len({row[axis] for row in rows}) < 2]
