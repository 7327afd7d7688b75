"""One table, given noisy values for some of its rows: a mixture of Gaussian processes.

Each hypothesis is a family, and a standard deviation for the table's level, for its effects, and
for the rows' departures from the family's model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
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

    rows: IntArray
    points: FloatArray
    variances: FloatArray


class Predictions(NamedTuple):
    """Of each answered row from the others. The first axis is the hypotheses."""

    log_weights: FloatArray
    means: FloatArray
    variances: FloatArray


class Process:
    """One family's hypotheses."""

    def __init__(self, family: Family) -> None:
        self.family = family
        levels = LEVEL_SDS if family.design.shape else ROOT_SDS
        sds = list(product(levels, family.effect_sds, family.departure_sds))
        self.scales = np.array(sds, dtype=float) ** 2
        # The study learns how common each of these is.
        self.traits = [
            (
                f"{family.role} {bool(family.design.shape)} level {level}",
                f"{family.key} effect {effect}",
                f"{family.key} departure {departure}",
            )
            for level, effect, departure in sds
        ]

    def condition(self, values: Values, trend: FloatArray) -> None:
        self.values, (count, dimensions) = values, values.points.shape
        if count and isinstance(self.family, Curved):
            self.family.refit(values.rows, values.points, values.variances, trend)
        self.linear = linear = self.family.at(values.rows)
        size = len(linear.features[0])
        self.block = size // count if count else len(self.family.at(self._normal).features[0])
        self.columns = dimensions // self.block
        self.kernels = self._kernels(linear, values.rows, linear, values.rows)
        totals = np.tensordot(self.scales, self.kernels, 1)
        totals += np.diag(values.variances.repeat(self.block))
        self.precisions = np.linalg.inv(totals)
        misses = (values.points - linear.mean - linear.trend @ trend).reshape(size, self.columns)
        self.pulls, self.trend = self.precisions @ misses, trend
        fit = (self.pulls * misses).sum(axis=(1, 2))
        self.log_evidence = -(fit + self.columns * np.linalg.slogdet(totals)[1]) / 2

    def leaving_out(self) -> tuple[FloatArray, FloatArray]:
        """By hypothesis and row: how far its value lies from the others' prediction, and the
        variance of that."""
        count, block = len(self.values.rows), self.block
        blocks = np.einsum("hiaib->hiab", self.precisions.reshape(-1, count, block, count, block))
        covariances = 1 / blocks if block == 1 else np.linalg.inv(blocks)
        misses = covariances @ self.pulls.reshape(-1, count, block, self.columns)
        return misses.reshape(len(misses), count, -1), np.einsum("hiaa->hi", covariances) / block

    def mean(self, rows: IntArray, weights: FloatArray) -> FloatArray:
        linear = self.family.at(rows)
        kernels = self._kernels(linear, rows, self.linear, self.values.rows)
        pulls = np.tensordot((weights[:, None] * self.scales).T, self.pulls, 1)
        moves = (kernels @ pulls).sum(axis=0).reshape(linear.mean.shape)
        return linear.mean + linear.trend @ self.trend + moves

    def bare(self, rows: IntArray) -> FloatArray:
        """The family's model alone, with no departures."""
        if isinstance(self.family, Curved):
            return points_of(self.family.shares(self.family.parameters[None], rows)[0])
        linear, values = self.family.at(rows), self.values
        if not len(values.rows):
            return linear.mean + linear.trend @ self.trend
        known, wanted = (BARE_SD * np.hstack(each.features) for each in (self.linear, linear))
        misses = values.points - self.linear.mean - self.linear.trend @ self.trend
        misfit = np.mean((misses - known @ np.linalg.lstsq(known, misses)[0]) ** 2)
        pulls = np.linalg.solve(known @ known.T + np.diag(values.variances + misfit), misses)
        return linear.mean + linear.trend @ self.trend + wanted @ known.T @ pulls

    def covariance(
        self, rows: IntArray, others: IntArray, weights: FloatArray, variances: FloatArray
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """With a line for each row and dimension: the prior's, the posterior's, and how far the
        rows move with the values. The hypotheses' variances are averaged."""
        scales, own = weights @ self.scales, (self.linear, self.values.rows)
        left, right = (self.family.at(rows), rows), (self.family.at(others), others)
        prior, towards, back = (
            np.tensordot(scales, self._kernels(*a, *b), 1)
            for a, b in ((left, right), (left, own), (own, right))
        )
        total = np.tensordot(scales, self.kernels, 1) + np.diag(variances.repeat(self.block))
        gain = np.linalg.solve(total, towards.T).T
        prior, posterior, gain = (
            _for_each(matrix, self.columns) for matrix in (prior, prior - gain @ back, gain)
        )
        return prior, posterior, gain

    @cached_property
    def _normal(self) -> IntArray:
        return np.zeros((1, len(self.family.design.shape)), dtype=np.intp)

    def _kernels(self, left: Linear, rows: IntArray, right: Linear, others: IntArray) -> FloatArray:
        """Of the level, the effects and the departures."""
        likeness = 0.0 if self.family.name == "table" else LIKENESS
        departures = likeness ** (rows[:, None] != others).sum(axis=-1)
        linear = (a @ b.T for a, b in zip(left.features, right.features, strict=True))
        return np.array([*linear, _for_each(departures, self.block)])


@dataclass(eq=False)
class Posterior:
    processes: Sequence[Process]  # The default family's first.

    def condition(self, values: Values, trend: FloatArray, odds: Mapping[str, float]) -> None:
        """`odds` are the study's, for each of the hypotheses' traits."""
        self.values = values
        for process in self.processes:
            process.condition(values, trend)
        self.traits = [traits for process in self.processes for traits in process.traits]
        sizes = [len(process.traits) for process in self.processes]
        prior = np.array([odds[a] * odds[b] * odds[c] for a, b, c in self.traits])
        self.prior = _normalised(prior / np.repeat(sizes, sizes))
        self.log_evidence = np.concatenate([process.log_evidence for process in self.processes])
        self.weights = _normalised(self.prior * np.exp(self.log_evidence - self.log_evidence.max()))
        self._starts = np.cumsum(sizes)[:-1]

    def leaving_out(self) -> Predictions:
        parts = zip(*(process.leaving_out() for process in self.processes), strict=True)
        misses, variances = map(np.concatenate, parts)
        own = log_normal(misses, variances)
        logs = (np.log(self.prior) + self.log_evidence)[:, None] - own
        logs -= np.logaddexp.reduce(logs, axis=0)
        values = self.values
        return Predictions(logs, values.points - misses, (variances - values.variances).clip(1e-9))

    def trend_equations(self) -> tuple[FloatArray, FloatArray]:
        """This table's part in the curvature and the slope of the log-likelihood of the trend."""
        curvature, slope = np.zeros((len(TREND),) * 2), np.zeros(len(TREND))
        for process, weights in zip(self.processes, self._split(self.weights), strict=True):
            design = process.linear.trend.reshape(-1, process.columns, len(TREND))
            weighted = np.tensordot(np.tensordot(weights, process.precisions, 1), design, 1)
            curvature += np.tensordot(design, weighted, ((0, 1), (0, 1)))
            slope += np.tensordot(np.tensordot(weights, process.pulls, 1), design, 2)
        return curvature, slope

    def mean(self, rows: IntArray) -> FloatArray:
        families = self._families(self.weights)
        return np.sum([share * process.mean(rows, own) for process, share, own in families], 0)

    def prior_mean(self, rows: IntArray) -> FloatArray:
        parts = [
            (p.family.at(rows), p.trend, share) for p, share, _ in self._families(self.weights)
        ]
        return np.sum([share * (at.mean + at.trend @ trend) for at, trend, share in parts], 0)

    def covariance(
        self, rows: IntArray, others: IntArray, extra: FloatArray | float = 0.0
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """As a process's, with the variance between families. `extra` adds to the variances."""
        families = self._families(self.weights)
        variances = self.values.variances + extra
        parts = [
            [share * matrix for matrix in process.covariance(rows, others, own, variances)]
            for process, share, own in families
        ]
        prior, posterior, gain = (np.sum(matrices, 0) for matrices in zip(*parts, strict=True))
        if len(families) > 1:
            shares = np.array([share for _, share, _ in families])
            left, right = (
                (means := np.array([p.mean(at, own).ravel() for p, _, own in families]))
                - shares @ means
                for at in (rows, others)
            )
            between = left.T * shares @ right
            prior, posterior = prior + between, posterior + between
        return prior, posterior, gain

    @property
    def departure_variance(self) -> float:
        return float(self.weights @ np.concatenate([p.scales[:, 2] for p in self.processes]))

    def shares(self) -> list[float]:
        """Each family's posterior probability."""
        return [float(own.sum()) for own in self._split(self.weights)]

    def _split(self, weights: FloatArray) -> list[FloatArray]:
        return np.split(weights, self._starts)

    def _families(self, weights: FloatArray) -> list[tuple[Process, float, FloatArray]]:
        """Each that matters, with its share, and its hypotheses' weights within it."""
        parts = zip(self.processes, self._split(weights / weights.sum()), strict=True)
        found = [(process, own) for process, own in parts if own.sum() > 1e-6]
        total = sum(own.sum() for _, own in found)
        return [(process, own.sum() / total, own / own.sum()) for process, own in found]


def log_normal(misses: FloatArray, variances: FloatArray) -> FloatArray:
    """The last axis of `misses` is the dimensions, which have the same variance."""
    return -((misses**2).sum(axis=-1) / variances + misses.shape[-1] * np.log(variances)) / 2


def _for_each(matrix: FloatArray, dimensions: int) -> FloatArray:
    """The same matrix for each of some independent dimensions, which vary fastest."""
    return matrix if dimensions == 1 else np.asarray(np.kron(matrix, np.eye(dimensions)), float)


def _normalised(weights: FloatArray) -> FloatArray:
    return weights / weights.sum()
