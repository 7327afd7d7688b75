"""What a network's tables imply for published figures, and how that moves with the tables."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.network import FloatArray, Network, Node
from structure.maths.graph import Structure

Tables = Mapping[str, FloatArray]


def with_ancestors(structure: Structure, names: Iterable[str]) -> list[str]:
    found = set(names)
    for name in reversed(structure.order):
        if name in found:
            found.update(structure.parents(name))
    return sorted(found)


def bearing_on(structure: Structure, figures: Iterable[PublishedFigure]) -> list[str]:
    """The variables whose tables can change what is implied for any of the figures."""
    named = (n for f in figures for n in (f.question.variable, *dict(f.question.given)))
    return with_ancestors(structure, named)


class Implications:
    """Each of a figure's `shares` is a line. The cells are those of `tables`, flattened in turn."""

    def __init__(
        self, structure: Structure, tables: Tables, figures: Sequence[PublishedFigure]
    ) -> None:
        self.names = bearing_on(structure, figures)
        nodes = (Node(n, structure[n].states, structure.parents(n), tables[n]) for n in self.names)
        self._engine = Engine(Network(tuple(nodes)))
        lines = [(figure.question, states) for figure in figures for states in _groups(figure)]
        self._cases = encode(self._engine.network, [dict(question.given) for question, _ in lines])
        self._counted = {
            question.variable: np.ones((len(structure[question.variable].states), len(lines)))
            for question, _ in lines
        }
        for line, (question, states) in enumerate(lines):
            self._counted[question.variable][:, line] = states
        self._variables = [question.variable for question, _ in lines]
        self.lines = spans(len(figure.shares) for figure in figures)  # Those of each figure.

    def chances(self, tables: Tables) -> FloatArray:
        """By line. All of a figure's are 0 if no patient can fit what it is given."""
        marginals = (
            self._engine.with_tables(tables).posteriors(self._cases, self._counted).marginals
        )
        lines = enumerate(self._variables)
        return np.array([marginals[name][i] @ self._counted[name][:, i] for i, name in lines])

    def slopes(self, tables: Tables) -> FloatArray:
        """Lines by cells: the derivative of a chance by a cell's log, as its row is rescaled."""
        by_share = self._engine.with_tables(tables).event_slopes(self._cases, self._counted)
        parts = []
        for name, table in tables.items():
            slope = table * by_share.get(name, np.zeros((len(self._cases), *table.shape)))
            slope -= table * slope.sum(axis=-1, keepdims=True)
            parts.append(slope.reshape(len(slope), -1))
        return np.hstack(parts)


def spans(sizes: Iterable[int]) -> list[slice]:
    """Where each of some parts lies, once they are joined."""
    ends = list(accumulate(sizes, initial=0))
    return list(map(slice, ends, ends[1:]))


def _groups(figure: PublishedFigure) -> list[FloatArray]:
    """For each of the figure's `shares`, a 1 for the states that it counts."""
    stated = np.eye(len(figure.proportions))[list(figure.stated)]
    return [*stated, 1 - stated.sum(axis=0)][: len(figure.shares)]
