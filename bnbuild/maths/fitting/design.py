"""A table's rows: their order, names and design matrix, and how they match usual care's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.network import FloatArray
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe, row_name
from structure.maths.graph import Structure
from variables.maths.definitions import Definition, Kind
from variables.maths.states import counted_among

Row = tuple[int, ...]  # The index of each parent's state.
IntArray = NDArray[np.intp]
MOST_LISTED = 2


@dataclass(frozen=True, eq=False)
class Design:
    bases: tuple[FloatArray, ...]  # Per parent: how much of each of its effects each state takes.

    @classmethod
    def of(cls, structure: Structure, name: str, rows: Sequence[Row]) -> "Design":
        """A ranked parent's middle states are interpolated, unless they are in `rows`."""
        own = structure.own_parents(name)
        parents = [structure[parent] for parent in structure.parents(name)]
        return cls(
            tuple(
                _basis(parent, {row[axis] for row in rows})
                if parent.name in own
                else np.zeros((len(parent.states), 0))
                for axis, parent in enumerate(parents)
            )
        )

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(basis) for basis in self.bases)

    @cached_property
    def size(self) -> int:
        return 1 + sum(basis.shape[1] for basis in self.bases)

    def array(self, rows: Sequence[Row] | IntArray) -> IntArray:
        return np.asarray(rows, dtype=np.intp).reshape(len(rows), len(self.bases))

    def every_row(self) -> IntArray:
        return np.indices(self.shape).reshape(len(self.shape), math.prod(self.shape)).T

    def places(self, rows: Sequence[Row] | IntArray) -> IntArray:
        """In `every_row`."""
        return self.array(rows) @ self._strides

    def matrix(self, rows: Sequence[Row] | IntArray) -> FloatArray:
        parents, starts, values = self._effects
        result = np.ones((len(rows), self.size))
        result[:, 1:] = values[self.array(rows)[:, parents] + starts]
        return result

    @cached_property
    def _strides(self) -> IntArray:
        return np.array([math.prod(self.shape[i + 1 :]) for i in range(len(self.shape))], np.intp)

    @cached_property
    def _effects(self) -> tuple[IntArray, IntArray, FloatArray]:
        """Each effect's parent, and where its column starts among all the columns, end to end."""
        parents = np.arange(len(self.bases)).repeat([basis.shape[1] for basis in self.bases])
        lengths = np.array(self.shape, np.intp)[parents]
        values = np.concatenate([[], *(basis.T.ravel() for basis in self.bases)])
        return parents, lengths.cumsum() - lengths, values


def row_of(structure: Structure, question: Question) -> Row:
    given = dict(question.given)
    return tuple(structure[p].states.index(given[p]) for p in structure.parents(question.variable))


def question_of(structure: Structure, name: str, row: Row) -> Question:
    parents = zip(structure.parents(name), row, strict=True)
    return Question(name, tuple((parent, structure[parent].states[i]) for parent, i in parents))


def _basis(parent: Definition, asked: set[int]) -> FloatArray:
    states = np.arange(len(parent.states))
    if parent.kind is not Kind.RANKED:
        return np.eye(len(states))[:, states != parent.normal]
    knots = sorted(asked | {0, parent.normal, len(states) - 1})
    hats = np.column_stack([np.interp(states, knots, unit) for unit in np.eye(len(knots))])
    return np.delete(hats, knots.index(parent.normal), axis=1)


def matching_states(
    states: Sequence[str], others: Sequence[str], improving: tuple[int | None, int | None]
) -> list[int]:
    """For each of one treatment's states, the place of the same outcome among another's.

    `improving` has the good outcome of each, where the study names it.
    """
    own, other = ([state.casefold() for state in each] for each in (states, others))
    if set(own) == set(other) and improving == (None, None):
        return [other.index(state) for state in own]
    first, second = (
        counted_among(each) if named is None else named
        for each, named in zip((states, others), improving, strict=True)
    )
    return [0, 1] if first == second else [1, 0]


def inherited(structure: Structure, name: str, usual_care: FloatArray) -> FloatArray:
    """Usual care's values for the patients in each row of another treatment's table.

    Both have an axis for each parent, one for the states, and then any further axes.
    """
    baseline, parents = str(structure.baseline_of(name)), structure.parents(name)
    treatment, usual = structure[name], structure[baseline]
    order = matching_states(treatment.states, usual.states, (treatment.counted, usual.counted))
    own = [axis for axis, parent in enumerate(parents) if parent not in structure.parents(baseline)]
    values = np.expand_dims(usual_care, own).take(order, axis=len(parents))
    shape = [len(structure[parent].states) for parent in parents]
    return np.broadcast_to(values, (*shape, *values.shape[len(parents) :]))


def briefly(structure: Structure, question: Question) -> str:
    """Among many parents, the one that is not normal would be hard to find."""
    unusual = [(p, s) for p, s in question.given if s != structure[p].states[structure[p].normal]]
    if len(question.given) <= MOST_LISTED or len(unusual) == len(question.given):
        return describe(question)
    rest = "(other causes normal)" if unusual else "with every cause normal"
    return f"{row_name(question.variable, unusual)} {rest}"
