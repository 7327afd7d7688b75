"""The questions whose answers most move one posterior.

A fitted table is taken to be additive in log-odds and to pass through its asked rows, so that a
row nobody was asked about hands its slope to the questions that it was worked out from.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.fitting.design import Design, Row, row_of
from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.network import FloatArray, Network
from probabilities.maths.answers import Question
from structure.maths.graph import Structure

MOST_DRIVERS = 5
LEAST_SHARE = 0.1  # As a share of the strongest driver's effect.
LEAST_POINTS = 0.01


@dataclass(frozen=True)
class Driver:
    question: Question
    state: str
    percent: float  # What the network's table gives that state.
    points: float  # The posterior's first-order change, were the odds of that state doubled.


class Asked:
    """The questions behind a network's tables. Make one for any number of results."""

    def __init__(self, structure: Structure, questions: Iterable[Question]) -> None:
        self._structure, rows = structure, defaultdict(list)
        for question in questions:
            rows[question.variable].append(row_of(structure, question))
        names = sorted(rows, key=lambda name: (name == structure.usual_care, name))
        self._shares = {n: _shares(Design.of(structure, n, rows[n]), rows[n]) for n in names}

    def carry(self, network: Network, slopes: dict[str, FloatArray]) -> None:
        """Leaves no slope in the rows that were not asked."""
        for name, (places, shares) in self._shares.items():
            own = slopes[name]
            slopes[name] = carried = np.zeros(own.shape)
            carried.reshape(-1, own.shape[-1])[places] = shares @ own.reshape(-1, own.shape[-1])
            if baseline := self._structure.baseline_of(name):
                slopes[baseline] += _inherited(network, name, baseline, own - carried)


def _shares(design: Design, asked: Sequence[Row]) -> tuple[np.ndarray, FloatArray]:
    """The asked rows' places, and how much of every row's slope each takes."""
    places = design.places(asked)
    shares = (design.matrix(design.every_row()) @ np.linalg.pinv(design.matrix(asked))).T
    shares[:, places] = np.eye(len(places))
    return places, shares


def drivers(
    engine: Engine, findings: Mapping[str, str], target: tuple[str, str], asked: Asked | None = None
) -> list[Driver]:
    """`target` is a variable and state. A variable with no asked question gives its table rows."""
    network = engine.network
    slopes = _log_odds_slopes(engine, findings, target)
    if asked:
        asked.carry(network, slopes)
    steepest = sorted(network.names, key=lambda name: -np.abs(slopes[name]).max().round(11))
    names = sorted(steepest[:MOST_DRIVERS], key=network.places.__getitem__)
    found = [each for name in names for each in _strongest(network, name, slopes[name])]
    found.sort(key=lambda driver: -round(abs(driver.points), 9))
    least = max(LEAST_POINTS, LEAST_SHARE * abs(found[0].points))
    return [driver for driver in found[:MOST_DRIVERS] if abs(driver.points) >= least]


def _log_odds_slopes(
    engine: Engine, findings: Mapping[str, str], target: tuple[str, str]
) -> dict[str, FloatArray]:
    """By each cell's log-odds, the rest of its row keeping their proportions."""
    slopes = {}
    for name, [slope] in engine.table_slopes(encode(engine.network, [findings]), *target).items():
        table = engine.network[name].table
        slopes[name] = table * (slope - (table * slope).sum(axis=-1, keepdims=True))
    return slopes


def _inherited(network: Network, name: str, baseline: str, slopes: FloatArray) -> FloatArray:
    """A treatment's table is usual care's plus a benefit, so some slope is usual care's."""
    node, usual = network[name], network[baseline]
    if set(node.states) == set(usual.states):
        slopes = slopes[..., [node.states.index(state) for state in usual.states]]
    own = tuple(axis for axis, parent in enumerate(node.parents) if parent not in usual.parents)
    return np.asarray(slopes.sum(axis=own))


def _strongest(network: Network, name: str, slopes: FloatArray) -> list[Driver]:
    node, found = network[name], []
    sizes = np.abs(slopes).max(axis=-1)
    for place in np.argsort(-sizes, axis=None, kind="stable")[:MOST_DRIVERS]:
        row = np.unravel_index(place, sizes.shape)
        is_pair = len(node.states) == 2
        state = 1 - node.normal if is_pair else int(np.abs(slopes[row]).argmax())
        percent, points = 100 * node.table[row][state], 100 * math.log(2) * slopes[row][state]
        question = Question(name, network.given(name, row))
        found.append(Driver(question, node.states[state], float(percent), float(points)))
    return found
