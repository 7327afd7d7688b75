"""The questions whose answers most move one posterior.

A fitted table is taken to be additive in log-odds and to pass through its asked rows, so that a
row nobody was asked about hands its slope to the questions that it was worked out from.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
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
NEGLIGIBLE = 1e-10  # A slope that no sum over rows could bring to that.


@dataclass(frozen=True)
class Driver:
    question: Question
    state: str
    percent: float  # What the network's table gives that state.
    points: float  # The posterior's first-order change, were the odds of that state doubled.


def drivers(
    engine: Engine,
    findings: Mapping[str, str],
    target: tuple[str, str],
    structure: Structure | None = None,
    asked: Sequence[Question] = (),
) -> list[Driver]:
    """`target` is a variable and state. A variable with no asked question gives its table rows."""
    network = engine.network
    slopes = _log_odds_slopes(engine, findings, target)
    if structure:
        about = defaultdict(list)
        for question in asked:
            about[question.variable].append(question)
        for name in sorted(about, key=lambda name: (name == structure.usual_care, name)):
            if np.abs(slopes[name]).max() < NEGLIGIBLE:
                continue
            rows = [row_of(structure, question) for question in about[name]]
            carried = _carried(Design.of(structure, name, rows), rows, slopes[name])
            if baseline := structure.baseline_of(name):
                slopes[baseline] += _inherited(network, name, baseline, slopes[name] - carried)
            slopes[name] = carried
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


def _carried(design: Design, asked: Sequence[Row], slopes: FloatArray) -> FloatArray:
    """The same shape, with nothing left in the rows that were not asked."""
    carried = np.zeros_like(slopes)
    others = sorted(set(np.ndindex(design.shape)) - set(asked))
    weights = design.matrix(others) @ np.linalg.pinv(design.matrix(asked))
    handed = weights.T @ np.array([slopes[row] for row in others]).reshape(-1, slopes.shape[-1])
    for row, extra in zip(asked, handed, strict=True):
        carried[row] = slopes[row] + extra
    return carried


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
