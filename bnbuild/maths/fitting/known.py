"""What the team knows without asking the panel: published figures and impossible cells."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.fitting.design import row_of
from bnbuild.maths.fitting.scale import floored
from bnbuild.maths.network import FloatArray
from elicitation.errors import InputError
from probabilities.maths.answers import Question, Shares
from probabilities.maths.questions import describe
from structure.maths.graph import Structure
from variables.maths.definitions import Definition


@dataclass(frozen=True)
class PublishedRow:
    """One row from the literature."""

    question: Question
    proportions: tuple[float, ...]  # One a state, in the variable's order, summing to 1.
    citation: str = ""
    same_population: bool = False  # Only then can it show a bias that the panel shares.


@dataclass(frozen=True)
class Impossible:
    """A state that no patient in one row can have."""

    question: Question
    state: str
    reason: str = ""


def proportions_from(variable: Definition, percents: Mapping[str, float]) -> tuple[float, ...]:
    """`percents` is by state. Of two states, one is enough."""
    missing = [state for state in variable.states if state not in percents]
    if missing and len(variable.states) > 2:
        raise InputError(f"The figure for “{variable.name}” has no percentage for “{missing[0]}”.")
    rest = round(100 - sum(percents.values()), 12)
    every = [percents.get(state, rest) for state in variable.states]
    return Shares.parse(variable, every).proportions


def known_problems(
    structure: Structure, figures: Sequence[PublishedRow], impossible: Sequence[Impossible]
) -> Iterator[str]:
    """Every question must already be one of the structure's."""
    ruled_out = defaultdict(set)
    for cell in impossible:
        ruled_out[cell.question].add(cell.state)
    for question, states in ruled_out.items():
        every = set(structure[question.variable].states)
        for state in sorted(states - every):
            yield f"“{state}” is not a state of “{question.variable}”."
        if states >= every:
            yield f"Every state of {describe(question)} would be impossible. Leave at least one."
    seen = set()
    for figure in figures:
        question, shares = figure.question, figure.proportions
        where, order = describe(question), structure[question.variable].states
        if question in seen:
            yield f"There are two figures from the literature for {where}. Keep one."
        seen.add(question)
        if len(shares) != len(order) or min(shares) < 0 or not abs(sum(shares) - 1) < 1e-6:
            yield f"The figure for {where} needs a share for each state, adding up to 100%."
            continue
        for state, share in zip(order, shares, strict=True):
            if share and state in ruled_out[question]:
                yield f"“{state}” cannot be both impossible and {100 * share:g}% for {where}."


def fixed(structure: Structure, table: FloatArray, figures: Sequence[PublishedRow]) -> FloatArray:
    result = table.copy()
    for figure in figures:
        result[row_of(structure, figure.question)] = floored(np.array(figure.proportions, float))
    return result / result.sum(axis=-1, keepdims=True) if figures else table


def without(structure: Structure, table: FloatArray, cells: Sequence[Impossible]) -> FloatArray:
    """The row's other states share what an impossible one had, in proportion."""
    result = table.copy()
    for cell in cells:
        row = result[row_of(structure, cell.question)]
        row[structure[cell.question.variable].states.index(cell.state)] = 0
        row /= row.sum()
    return result
