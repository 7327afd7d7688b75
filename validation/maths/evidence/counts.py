"""Patients counted by their states, and Dirichlet posteriors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from math import prod

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaincinv

from bnbuild.maths.inference import UNOBSERVED, Findings
from bnbuild.maths.network import FloatArray, Network

TAILS = (0.025, 0.975)
QUANTILES = (np.arange(1000) + 0.5) / 1000
CELLS_AT_ONCE = 50_000


class PatientCounts:
    def __init__(self, network: Network, findings: Findings) -> None:
        self.network, self.descendants = network, descendants(network)
        self._columns = dict(zip(network.names, np.ascontiguousarray(findings.T), strict=True))

    def __call__(self, names: Sequence[str]) -> FloatArray:
        """A contingency table, with an axis for each of `names`."""
        cells, shape = self._cells(names)
        return np.bincount(cells, minlength=prod(shape) + 1)[:-1].reshape(shape).astype(float)

    def beside(
        self, others: Iterable[str], names: Sequence[str]
    ) -> Iterator[tuple[list[str], FloatArray]]:
        """Stacks of the tables of one of `others` and `names`, where it and the last both vary."""
        cells, shape = self._cells(names)
        by_size = defaultdict(list)
        for other in others:
            by_size[len(self.network[other].states)].append(other)
        for size, alike in by_size.items():
            # Whatever is missing has a place of its own, which is then cut off.
            places, length = cells * (size + 1) - UNOBSERVED, (prod(shape) + 1) * (size + 1)
            for start in range(0, len(alike), step := 1 + CELLS_AT_ONCE // length):
                some = alike[start : start + step]
                flat = [np.bincount(places + self._columns[n], minlength=length) for n in some]
                stack = np.array(flat, float).reshape(len(some), -1, size + 1)[:, :-1, 1:].mT
                pairs = stack.reshape(len(some), size, -1, shape[-1]).sum(axis=2)
                vary = (pairs.any(axis=1).sum(axis=1) > 1) & (pairs.any(axis=2).sum(axis=1) > 1)
                if vary.any():
                    yield [*compress(some, vary)], stack[vary].reshape(-1, size, *shape)

    def _cells(self, names: Sequence[str]) -> tuple[NDArray[np.intp], list[int]]:
        """Each patient's place in the table, or the one past its end if any is missing."""
        shape = [len(self.network[name].states) for name in names]
        cells = np.zeros(len(self._columns[names[0]]), dtype=np.intp)
        complete = np.ones(len(cells), dtype=bool)
        for name, size in zip(names, shape, strict=True):
            cells *= size
            cells += self._columns[name]
            complete &= self._columns[name] != UNOBSERVED
        return np.where(complete, cells, prod(shape)), shape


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


def never_varying(tally: PatientCounts) -> dict[str, str | None]:
    """Variables that never vary, each with its only state, or None if it is never recorded."""
    return {
        node.name: node.states[counts.argmax()] if counts.any() else None
        for node in tally.network.nodes
        if not varies(counts := tally([node.name]), 0)
    }
