"""Patients counted by their states: Dirichlet posteriors, and findings that go together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod

import numpy as np
from scipy.special import betainc, betaincinv, chdtrc, rel_entr

from bnbuild.maths.inference import UNOBSERVED, Engine, Findings
from bnbuild.maths.network import FloatArray, Network

TAILS = (0.025, 0.975)
QUANTILES = (np.arange(1000) + 0.5) / 1000
LEVEL = 0.05  # The error rate, shared among all the pairs.
SCALINGS, SMALLEST = 50, 1e-12


class PatientCounts:
    def __init__(self, network: Network, findings: Findings) -> None:
        self.network = network
        self._columns = dict(zip(network.names, np.ascontiguousarray(findings.T), strict=True))

    def __call__(self, names: Sequence[str]) -> FloatArray:
        """A contingency table, with an axis for each of `names`."""
        shape = [len(self.network[name].states) for name in names]
        cells = np.zeros(len(self._columns[names[0]]), dtype=np.intp)
        complete = np.ones(len(cells), dtype=bool)
        for name, size in zip(names, shape, strict=True):
            cells *= size
            cells += self._columns[name]
            complete &= self._columns[name] != UNOBSERVED
        return np.bincount(cells[complete], minlength=prod(shape)).reshape(shape).astype(float)


def margin(counts: FloatArray, axis: int) -> FloatArray:
    return np.moveaxis(counts, axis, 0).reshape(counts.shape[axis], -1).sum(axis=1)


def varies(counts: FloatArray, axis: int) -> bool:
    return bool(np.count_nonzero(margin(counts, axis)) > 1)


def descendants(network: Network) -> dict[str, set[str]]:
    """Each variable's descendants, including itself."""
    below = {name: {name} for name in network.names}
    for name in reversed(network.order):
        for parent in network[name].parents:
            below[parent] |= below[name]
    return below


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    above_zero: float


def posterior(counts: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each cell's mean, and the ends of its 95% credible interval."""
    own, rest = _beta(counts)
    return own / (own + rest), betaincinv(own, rest, TAILS[0]), betaincinv(own, rest, TAILS[1])


def difference(first: FloatArray, second: FloatArray, state: int) -> Difference:
    """The chance of `state` in the first row of counts, less that in the second."""
    (a, b), (c, d) = ([side[state] for side in _beta(row)] for row in (first, second))
    one, other = betaincinv(a, b, QUANTILES), betaincinv(c, d, QUANTILES)
    low, high = np.quantile(one[:, None] - other, TAILS).tolist()
    above = float(betainc(c, d, one).mean())
    return Difference(float(a / (a + b) - c / (c + d)), low, high, above)


def _beta(counts: FloatArray) -> tuple[FloatArray, FloatArray]:
    own = counts + 1
    return own, own.sum(axis=-1, keepdims=True) - own


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    n: int
    states: tuple[str, str]  # The combination most in excess.
    observed: int
    expected: float
    p: float


def never_varying(tally: PatientCounts) -> dict[str, str | None]:
    """Variables that never vary, each with its only state, or None if it is never recorded."""
    return {
        node.name: node.states[counts.argmax()] if counts.any() else None
        for node in tally.network.nodes
        if not varies(counts := tally([node.name]), 0)
    }


def covarying(tally: PatientCounts) -> list[Pair]:
    """Unlinked pairs that go together more than the network expects, the most surprising first."""
    network, still = tally.network, never_varying(tally)
    names = [name for name in network.names if name not in still]
    linked = set(map(frozenset, network.links))
    pairs = [pair for pair in combinations(names, 2) if frozenset(pair) not in linked]
    engine = Engine(network)
    joints = {first: _joints(engine, first, names) for first in {first for first, _ in pairs}}
    found = (_excess(tally, first, second, joints[first][second]) for first, second in pairs)
    return sorted((p for p in found if p and p.p < LEVEL / len(pairs)), key=lambda pair: pair.p)


def _joints(engine: Engine, name: str, others: list[str]) -> dict[str, FloatArray]:
    network = engine.network
    size = len(network[name].states)
    findings = np.full((size, len(network.nodes)), UNOBSERVED, dtype=np.int32)
    findings[:, network.names.index(name)] = range(size)
    given = engine.posteriors(findings, others[others.index(name) + 1 :])
    chances = np.exp(given.log_probability)[:, None]
    return {other: chances * rows for other, rows in given.marginals.items()}


def _excess(tally: PatientCounts, first: str, second: str, joint: FloatArray) -> Pair | None:
    """A G-test of the network's odds ratios. Scaling to the totals forgives base rates."""
    counts = tally([first, second])
    if not (varies(counts, 0) and varies(counts, 1)):
        return None
    down, across, expected = counts.sum(axis=1), counts.sum(axis=0), joint.clip(SMALLEST)
    for _ in range(SCALINGS):
        expected *= (down / expected.sum(axis=1).clip(SMALLEST))[:, None]
        expected *= across / expected.sum(axis=0).clip(SMALLEST)
    unrelated = np.outer(down, across) / counts.sum()
    if rel_entr(counts, unrelated).sum() <= rel_entr(expected, unrelated).sum():
        return None
    freedom = (np.count_nonzero(down) - 1) * (np.count_nonzero(across) - 1)
    p = float(chdtrc(freedom, max(0, 2 * rel_entr(counts, expected).sum())))
    excess = (counts - expected) / np.sqrt(expected + 1)
    row, column = np.unravel_index(excess.argmax(), counts.shape)
    states = tally.network[first].states[row], tally.network[second].states[column]
    cell = int(counts[row, column]), float(expected[row, column])
    return Pair(first, second, int(counts.sum()), states, *cell, p)
