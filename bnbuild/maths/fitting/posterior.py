"""One table, given noisy values for some of its rows: a mixture of Gaussian processes.

Each hypothesis is a family, and a standard deviation for the table's level, for its effects, and
for the rows' departures from the family's model.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np

from bnbuild.maths.fitting.design import IntArray
from bnbuild.maths.fitting.families import TREND, Curved, Family, Linear
from bnbuild.maths.fitting.scale import points_of
from bnbuild.maths.network import FloatArray

ROOT_SDS = (0.7, 1.5, 3.5)
LEVEL_SDS = (1.3, 3.5)
BARE_SD = 2.0  # Of the level and the effects, where a model is fitted with no departures.
LIKENESS = 0.2  # The correlation between the departures of two rows that differ in one parent.


class Values(NamedTuple):
    """What the evidence on each row says of it, alone."""

    points: FloatArray
    variances: FloatArray


class Predictions(NamedTuple):
    """Of each answered row from the others. The first axis is the hypotheses."""

    log_weights: FloatArray
    means: FloatArray
    variances: FloatArray


class Reach(NamedTuple):
    """Some rows, as one process sees them."""

    rows: IntArray
    linear: Linear
    kernels: FloatArray  # Between these rows and those that have values.


class Process:
    """One family's hypotheses, for a table that has values in `rows`."""

    def __init__(self, family: Family, rows: IntArray) -> None:
        self.family, self.rows = family, rows
        has_parents, key = bool(family.design.shape), family.key
        levels, effects = LEVEL_SDS if has_parents else ROOT_SDS, family.effect_sds
        self.scales = np.array([*product(levels, effects, family.departure_sds)], float) ** 2
        # The study learns how common each of these is. A hypothesis has one from each list.
        self.traits = (
            [f"{family.role} {has_parents} level {level}" for level in levels],
            [f"{key} effect {effect}" for effect in effects],
            [f"{key} departure {departure}" for departure in family.departure_sds],
        )
        dimensions = len(family.variable.states) - 1
        self.block = dimensions if isinstance(family, Curved) else 1
        self.columns = dimensions // self.block
        likeness = 0.0 if family.name == "table" else LIKENESS
        self._likeness = likeness ** np.arange(rows.shape[1] + 1)  # By the parents that differ.
        self._linearise(family.at(rows))

    def condition(self, values: Values, trend: FloatArray) -> None:
        self.values, self.trend = values, trend
        if len(self.rows) and isinstance(self.family, Curved):
            self._linearise(self.family.refit(self.rows, values.points, values.variances, trend))
        totals = self._spreads + np.diag(values.variances.repeat(self.block))
        self.precisions = np.linalg.inv(totals)
        misses = (values.points - self.prior_mean(self.linear)).reshape(-1, self.columns)
        self.pulls = self.precisions @ misses
        fit = (self.pulls * misses).sum(axis=(1, 2))
        self.log_evidence = -(fit + self.columns * np.linalg.slogdet(totals)[1]) / 2

    def leaving_out(self) -> tuple[FloatArray, FloatArray]:
        """By hypothesis and row: how far its value lies from the others' prediction, and the
        variance of that."""
        count, block = len(self.rows), self.block
        if block == 1:
            variances = 1 / self.precisions.diagonal(axis1=1, axis2=2)
            return variances[..., None] * self.pulls, variances
        blocks = np.einsum("hiaib->hiab", self.precisions.reshape(-1, count, block, count, block))
        covariances = np.linalg.inv(blocks)
        misses = covariances @ self.pulls.reshape(-1, count, block, 1)
        return misses[..., 0], np.einsum("hiaa->hi", covariances) / block

    def reach(self, rows: IntArray) -> Reach:
        linear = self.family.at(rows)
        return Reach(rows, linear, self._kernels(linear, rows, self.linear, self.rows))

    def prior_mean(self, linear: Linear) -> FloatArray:
        return linear.mean + linear.trend @ self.trend

    def mean(self, at: Reach, weights: FloatArray) -> FloatArray:
        moves = (at.kernels @ _mixed(self.scales.T * weights, self.pulls)).sum(axis=0)
        return self.prior_mean(at.linear) + moves.reshape(at.linear.mean.shape)

    def bare(self, rows: IntArray) -> FloatArray:
        """The family's model alone, with no departures."""
        if isinstance(self.family, Curved):
            return points_of(self.family.shares(self.family.parameters[None], rows)[0])
        linear, values = self.family.at(rows), self.values
        if not len(self.rows):
            return self.prior_mean(linear)
        known, wanted = (BARE_SD * np.hstack(each.features) for each in (self.linear, linear))
        misses = values.points - self.prior_mean(self.linear)
        misfit = np.mean((misses - known @ np.linalg.lstsq(known, misses)[0]) ** 2)
        pulls = np.linalg.solve(known @ known.T + np.diag(values.variances + misfit), misses)
        return self.prior_mean(linear) + wanted @ known.T @ pulls

    def covariance(
        self, left: Reach, right: Reach, weights: FloatArray, variances: FloatArray
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """With a line for each row and dimension: the prior's, the posterior's, and how far the
        rows move with the values. The hypotheses' variances are averaged."""
        scales = weights @ self.scales
        prior = _mixed(scales, self._kernels(left.linear, left.rows, right.linear, right.rows))
        total = _mixed(weights, self._spreads) + np.diag(variances.repeat(self.block))
        gain = np.linalg.solve(total, _mixed(scales, left.kernels).T).T
        posterior = prior - gain @ _mixed(scales, right.kernels).T
        prior, posterior, gain = (_for_each(m, self.columns) for m in (prior, posterior, gain))
        return prior, posterior, gain

    def _linearise(self, linear: Linear) -> None:
        self.linear = linear
        self._spreads = _mixed(self.scales, self._kernels(linear, self.rows, linear, self.rows))

    def _kernels(self, left: Linear, rows: IntArray, right: Linear, others: IntArray) -> FloatArray:
        """Of the level, the effects and the departures."""
        differ = np.not_equal(rows.T[:, :, None], others.T[:, None], order="C").sum(axis=0)
        (a, b), (c, d) = left.features, right.features
        return np.array([a @ c.T, b @ d.T, _for_each(self._likeness[differ], self.block)])


class Posterior:
    def __init__(self, families: Sequence[Family], rows: IntArray) -> None:
        """The default family comes first."""
        self.processes = [Process(family, rows) for family in families]
        sizes = [len(process.scales) for process in self.processes]
        self._spans = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        self._sizes = np.repeat(sizes, sizes)
        places: dict[str, int] = {}
        numbered = (
            [[places.setdefault(trait, len(places)) for trait in kind] for kind in process.traits]
            for process in self.processes
        )
        # By hypothesis, the places of its three among the `traits`.
        self._has = np.array([three for own in numbered for three in product(*own)])
        self.traits = list(places)

    def condition(self, values: Values, trend: FloatArray, odds: Mapping[str, float]) -> None:
        """`odds` are the study's, for each of the hypotheses' traits."""
        self.values = values
        for process in self.processes:
            process.condition(values, trend)
        own = np.array([odds[trait] for trait in self.traits])
        self.prior = _normalised(own[self._has].prod(axis=1) / self._sizes)
        self.log_evidence = np.concatenate([process.log_evidence for process in self.processes])
        self.weights = _normalised(self.prior * np.exp(self.log_evidence - self.log_evidence.max()))

    def trait_chances(self, weights: FloatArray) -> list[float]:
        """Of each of the `traits`, from the hypotheses'."""
        return np.bincount(self._has.ravel(), weights.repeat(3)).tolist()

    def leaving_out(self) -> Predictions:
        parts = zip(*(process.leaving_out() for process in self.processes), strict=True)
        misses, variances = map(np.concatenate, parts)
        own = log_normal(misses, variances)
        logs = (np.log(self.prior) + self.log_evidence)[:, None] - own
        values = self.values
        doubts = np.maximum(variances - values.variances, 1e-9)
        return Predictions(logs - log_sum(logs), values.points - misses, doubts)

    def trend_equations(self) -> tuple[FloatArray, FloatArray]:
        """This table's part in the curvature and the slope of the log-likelihood of the trend."""
        curvature, slope = np.zeros((len(TREND),) * 2), np.zeros(len(TREND))
        for process, span in zip(self.processes, self._spans, strict=True):
            weights, design = self.weights[span], process.linear.trend.reshape(-1, len(TREND))
            precision = _for_each(_mixed(weights, process.precisions), process.columns)
            curvature += design.T @ precision @ design
            slope += _mixed(weights, process.pulls).ravel() @ design
        return curvature, slope

    def mean(self, rows: IntArray) -> FloatArray:
        return np.sum([share * p.mean(p.reach(rows), own) for p, share, own in self._families()], 0)

    def prior_mean(self, rows: IntArray) -> FloatArray:
        parts = [share * p.prior_mean(p.family.at(rows)) for p, share, _ in self._families()]
        return np.sum(parts, 0)

    def covariance(
        self, rows: IntArray, others: IntArray, extra: FloatArray | float = 0.0
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """As a process's, with the variance between families. `extra` adds to the variances."""
        families, variances = self._families(), self.values.variances + extra
        parts, left_means, right_means = [], [], []
        for process, share, own in families:
            left = process.reach(rows)
            right = left if others is rows else process.reach(others)
            parts.append([share * each for each in process.covariance(left, right, own, variances)])
            left_means.append(process.mean(left, own).ravel())
            right_means.append(
                left_means[-1] if right is left else process.mean(right, own).ravel()
            )
        prior, posterior, gain = (reduce(np.add, matrices) for matrices in zip(*parts, strict=True))
        shares = np.array([share for _, share, _ in families])
        first, second = (
            means - shares @ means for means in map(np.array, (left_means, right_means))
        )
        between = first.T * shares @ second
        return prior + between, posterior + between, gain

    @property
    def departure_variance(self) -> float:
        return float(self.weights @ np.concatenate([p.scales[:, 2] for p in self.processes]))

    def shares(self) -> list[float]:
        """Each family's posterior probability."""
        return [float(self.weights[span].sum()) for span in self._spans]

    def _families(self) -> list[tuple[Process, float, FloatArray]]:
        """Each that matters, with its share, and its hypotheses' weights within it."""
        parts = zip(self.processes, self.shares(), self._spans, strict=True)
        found = [(p, share, self.weights[span] / share) for p, share, span in parts if share > 1e-6]
        total = sum(share for _, share, _ in found)
        return [(process, share / total, own) for process, share, own in found]


def log_normal(misses: FloatArray, variances: FloatArray) -> FloatArray:
    """The last axis of `misses` is the dimensions, which have the same variance."""
    squares = np.einsum("...d,...d->...", misses, misses)
    return (squares / variances + misses.shape[-1] * np.log(variances)) / -2


def log_sum(logs: FloatArray) -> FloatArray:
    """Over the first axis. SciPy's `logsumexp` takes ten times as long on arrays this small."""
    top = logs.max(axis=0)
    return top + np.log(np.exp(logs - top).sum(axis=0))


def _mixed(weights: FloatArray, matrices: np.ndarray) -> FloatArray:
    """The sum of the matrices for each line of weights."""
    sums = weights @ matrices.reshape(len(matrices), -1)
    return sums.reshape(weights.shape[:-1] + matrices.shape[1:])


def _for_each(matrix: np.ndarray, dimensions: int) -> FloatArray:
    """The same matrix for each of some independent dimensions, which vary fastest."""
    if dimensions == 1:
        return matrix
    result = np.zeros((len(matrix) * dimensions, matrix.shape[1] * dimensions))
    for dimension in range(dimensions):
        result[dimension::dimensions, dimension::dimensions] = matrix
    return result


def _normalised(weights: FloatArray) -> FloatArray:
    return weights / weights.sum()
