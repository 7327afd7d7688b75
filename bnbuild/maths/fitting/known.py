"""What the team knows without asking the panel: published figures and impossible cells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.fitting.design import row_of
from bnbuild.maths.fitting.scale import floored
from bnbuild.maths.network import FloatArray
from elicitation.errors import InputError
from probabilities.maths.answers import Question, Shares
from structure.maths.graph import Structure
from variables.maths.definitions import Definition

EXACT = 0.003**2  # The variance of log-odds that are known.
SHARED_SD = 0.5  # In log-odds, of an error that all of a panel's members may share.


@dataclass(frozen=True)
class PublishedFigure:
    """P(state | any other variables' states): a prevalence, a sensitivity or a table's row."""

    question: Question  # From `figure_question`. Its `given` need not be the parents.
    proportions: tuple[float | None, ...]  # One a state, in order. None where it is not stated.
    citation: str = ""
    same_population: bool = False  # Only then can it show a bias that the panel shares.
    n: int | None = None  # The patients who fit `given`. With none, it is all but exact.

    @property
    def stated(self) -> dict[int, float]:
        """By the index of a state."""
        return {i: share for i, share in enumerate(self.proportions) if share is not None}

    @property
    def shares(self) -> FloatArray:
        """Those that are stated, then the total of any other states."""
        stated = list(self.stated.values())
        rest = [max(1 - sum(stated), 0)] if len(stated) < len(self.proportions) else []
        return np.array(stated + rest, float)


@dataclass(frozen=True)
class Impossible:
    """A state that no patient in one row can have."""

    question: Question
    state: str
    reason: str = ""


def figure_question(structure: Structure, name: str, given: Mapping[str, str]) -> Question:
    """The parents that a treatment inherits are normal, unless `given` names them."""
    inherited = (
        structure[p] for p in structure.parents(name) if p not in structure.own_parents(name)
    )
    normal = {parent.name: parent.states[parent.normal] for parent in inherited}
    return Question(name, tuple(sorted({**normal, **given}.items())))


def whole_rows(structure: Structure, figures: Iterable[PublishedFigure]) -> list[PublishedFigure]:
    """Those that answer a question which the panel could be asked."""
    return [
        figure
        for figure in figures
        if tuple(dict(figure.question.given)) == structure.parents(figure.question.variable)
        and None not in figure.proportions
    ]


def exact_rows(structure: Structure, figures: Iterable[PublishedFigure]) -> list[PublishedFigure]:
    """Those that take the place of the panel's answers."""
    return [figure for figure in whole_rows(structure, figures) if figure.n is None]


def proportions_from(
    variable: Definition, percents: Mapping[str, float]
) -> tuple[float | None, ...]:
    """`percents` is by state, for one or more of them. A single state left out takes the rest."""
    rest = round(100 - sum(percents.values()), 12)
    if sum(state not in percents for state in variable.states) < 2:
        every = [percents.get(state, max(rest, 0)) for state in variable.states]
        return Shares.parse(variable, every).proportions
    if not percents or rest < 0 or not all(0 <= percent <= 100 for percent in percents.values()):
        raise InputError(
            f"The figure for “{variable.name}” needs a percentage from 0 to 100 for at least one "
            "state, and they cannot total more than 100."
        )
    return tuple(percents[s] / 100 if s in percents else None for s in variable.states)


def fixed(
    structure: Structure, table: FloatArray, figures: Sequence[PublishedFigure]
) -> FloatArray:
    result = table.copy()
    for figure in figures:
        result[row_of(structure, figure.question)] = floored(figure.shares)
    return result / result.sum(axis=-1, keepdims=True) if figures else table


def without(structure: Structure, table: FloatArray, cells: Sequence[Impossible]) -> FloatArray:
    """The row's other states share what an impossible one had, in proportion."""
    result = table.copy()
    for cell in cells:
        row = result[row_of(structure, cell.question)]
        row[structure[cell.question.variable].states.index(cell.state)] = 0
        row /= row.sum()
    return result
