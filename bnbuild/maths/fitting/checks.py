"""What stops a build. Every reason is found before any table is fitted."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from bnbuild.maths.fitting import fenton
from bnbuild.maths.fitting.design import Design, Row, question_of, row_of
from probabilities.maths.answers import Answer, NeverOffer, Question, Range, Shares
from probabilities.maths.questions import describe, determining_questions, required_questions
from structure.maths.graph import Structure
from structure.maths.size import size_problems
from variables.maths.checks import MODELS
from variables.maths.definitions import Category, Kind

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


def answer_problems(structure: Structure, answers: Sequence[Answer]) -> Iterator[str]:
    for answer in answers:
        variable, value = structure[answer.question.variable], answer.value
        if (
            (isinstance(value, Shares) and len(value.proportions) != len(variable.states))
            or (isinstance(value, Range) and variable.kind is not Kind.RANKED)
            or (isinstance(value, NeverOffer) and variable.category is not Category.TREATMENT)
        ):
            yield f"An answer to {describe(answer.question)} does not suit that kind of variable."


def missing_rows(structure: Structure, name: str, rows: Sequence[Row]) -> Iterator[Row]:
    """Those that, added to the answered `rows`, would determine the table."""
    design = Design.of(structure, name, rows)
    if structure[name].model == "table":
        answered = set(rows)
        return (row for row in np.ndindex(design.shape) if row not in answered)
    core = [row_of(structure, question) for question in determining_questions(structure, name)]
    ranks = [design.rank([*rows, *core[:count]]) for count in range(len(core) + 1)]
    return (row for row, gain in zip(core, np.diff(ranks), strict=True) if gain)


def missing_answers(structure: Structure, name: str, rows: Sequence[Row]) -> Iterator[str]:
    missing = missing_rows(structure, name, rows)
    for row in islice(missing, MAX_NAMED):
        yield f"Nobody has given a figure for {describe(question_of(structure, name, row))}."
    if more := sum(1 for _ in missing):
        yield f"Other rows that “{name}” lacks: {more:,}. A model other than table needs far fewer."


def missing_questions(structure: Structure, name: str, rows: Sequence[Row]) -> list[Question]:
    """Those that, with the answered `rows`, would let the table be built."""
    if structure[name].model == "table":
        return [q for q in required_questions(structure, name) if row_of(structure, q) not in rows]
    design, core = Design.of(structure, name, rows), determining_questions(structure, name)
    more = [row_of(structure, question) for question in core]
    ranks = [design.rank([*rows, *more[:count]]) for count in range(len(core) + 1)]
    return [question for question, gain in zip(core, np.diff(ranks), strict=True) if gain]
