"""The marginal likelihood of a table's counts, if its causes add up in log-odds."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import helmert

from bnbuild.maths.network import FloatArray

INTERCEPT_SD = 5.0
MOST_STEPS, CONVERGED = 100, 1e-10


def logistic(counts: FloatArray, effect_sds: ArrayLike) -> FloatArray:
    """Its log, by Laplace's approximation, for each row of `effect_sds` at once.

    Each cause's log odds ratios are normal about 0, with that cause's standard deviation.
    """
    fit = _Fit(counts, effect_sds)
    return fit.height - np.linalg.slogdet(fit.curvature)[1] / 2


def screen(
    counts: FloatArray, causes_sd: float, effect_sds: Sequence[float]
) -> Callable[[FloatArray], FloatArray]:
    """Gives rough log Bayes factors for one more cause, from a stack of tables that each lead
    with one. They take one Newton step from the fit without it, at its best standard deviation.
    """
    fit = _Fit(counts, [causes_sd] * (counts.ndim - 1))
    outcome, variances = _contrasts(counts.shape[-1]), np.square(effect_sds)[:, None, None]
    old = fit.weights.size

    def rough_factors(stack: FloatArray) -> FloatArray:
        count, size = stack.shape[:2]
        rows = stack.reshape(count, size, -1, len(outcome))[:, :, fit.filled]
        rows = rows.reshape(count, -1, len(outcome))
        added = _contrasts(size).repeat(len(fit.filled), axis=0)
        design = np.hstack([np.tile(fit.design[0], (size, 1)), added])[None]
        shares, totals = np.tile(fit.shares, (1, size, 1)), rows.sum(axis=2, keepdims=True)
        slope = (design.mT @ (rows - totals * shares) @ outcome).reshape(count, -1, 1)
        slope[:, :old] -= fit.weights.reshape(-1, 1)
        curvature = _curvature(design, outcome, shares, totals)
        # What is left of the new terms' slope and curvature once the old ones have adjusted.
        carried = np.linalg.solve(curvature[:, :old, :old], curvature[:, :old, old:]).mT
        values, axes = np.linalg.eigh(curvature[:, old:, old:] - carried @ curvature[:, :old, old:])
        scores = (axes.mT @ (slope[:, old:] - carried @ slope[:, :old]))[..., 0]
        narrowing = 1 + variances * (values - 1).clip(0)
        return (variances * scores**2 / narrowing - np.log(narrowing)).sum(axis=2).max(axis=0) / 2

    return rough_factors


class _Fit:
    """The posterior's mode, by Newton's method. Arrays lead with an axis of priors."""

    def __init__(self, counts: FloatArray, effect_sds: ArrayLike) -> None:
        rows, sizes = counts.reshape(-1, counts.shape[-1]), counts.shape[:-1]
        self.filled: NDArray[np.intp] = np.flatnonzero(rows.any(axis=1))
        rows = rows[self.filled]
        states = np.unravel_index(self.filled, sizes) if sizes else ()
        effects = [_contrasts(size)[state] for size, state in zip(sizes, states, strict=True)]
        sds = np.repeat(np.atleast_2d(effect_sds), [size - 1 for size in sizes], axis=1)
        sds = np.column_stack([np.full(len(sds), INTERCEPT_SD), sds])
        self.design = design = np.column_stack([np.ones(len(rows)), *effects]) * sds[:, None]
        outcome, totals = _contrasts(rows.shape[1]), rows.sum(axis=1, keepdims=True)

        def height(weights: FloatArray) -> tuple[FloatArray, FloatArray]:
            logits = design @ weights @ outcome.T
            logits -= np.logaddexp.reduce(logits, axis=2, keepdims=True)
            prior = (weights**2).sum(axis=(1, 2)) / 2
            return (rows * logits).sum(axis=(1, 2)) - prior, np.exp(logits)

        weights = np.zeros((*sds.shape, outcome.shape[1]))
        best, shares = height(weights)
        for _ in range(MOST_STEPS):
            slope = design.mT @ (rows - totals * shares) @ outcome - weights
            self.curvature = _curvature(design, outcome, shares, totals)
            step = np.linalg.solve(self.curvature, slope.reshape(len(sds), -1, 1))
            step = step.reshape(weights.shape)
            step[(step * slope).sum(axis=(1, 2)) < CONVERGED * (1 - best)] = 0
            if not step.any():
                break
            while (worse := (tried := height(weights + step))[0] < best).any():
                step[worse] /= 2
            weights, (best, shares) = weights + step, tried
        self.weights, self.height, self.shares = weights, best, shares


@cache
def _contrasts(size: int) -> FloatArray:
    """A row per state, any two of them 1 apart, so that the states' order does not matter."""
    return helmert(size).T / np.sqrt(2)


def _curvature(
    design: FloatArray, outcome: FloatArray, shares: FloatArray, totals: FloatArray
) -> FloatArray:
    """Of the log posterior. `design` is by row and term."""
    centred = outcome - (shares @ outcome)[:, :, None]
    spread = (centred * shares[..., None]).mT @ centred * totals[..., None]
    (count, rows, odds, _), terms = spread.shape, design.shape[-1]
    weighted = (design[..., None, None] * spread[:, :, None]).reshape(count, rows, -1)
    blocks = (design.mT @ weighted).reshape(count, terms, terms, odds, odds).swapaxes(2, 3)
    return blocks.reshape(count, terms * odds, -1) + np.eye(terms * odds)
