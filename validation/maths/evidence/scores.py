"""Natural logs of marginal likelihoods. Counts have an axis per cause, and the effect's last."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.linalg import helmert
from scipy.special import gammaln

from bnbuild.maths.network import FloatArray

INTERCEPT_SD = 5.0
MOST_STEPS, CONVERGED = 100, 1e-10


def bdeu(counts: FloatArray) -> float:
    """With an equivalent sample size of 1."""
    rows = counts.reshape(-1, counts.shape[-1])
    cell, row, totals = 1 / rows.size, 1 / len(rows), rows.sum(axis=1)
    cells = gammaln(rows[rows > 0] + cell) - gammaln(cell)
    return float(cells.sum() - (gammaln(totals[totals > 0] + row) - gammaln(row)).sum())


def logistic(counts: FloatArray, effect_sds: Sequence[float]) -> float:
    """The additive model's, by Laplace's approximation.

    Each cause's log odds ratios are normal about 0, with that cause's standard deviation.
    """
    rows = counts.reshape(-1, counts.shape[-1])
    filled = np.flatnonzero(rows.any(axis=1))
    rows, sizes = rows[filled], counts.shape[:-1]
    states = np.unravel_index(filled, sizes) if sizes else ()
    causes = zip(effect_sds, sizes, states, strict=True)
    effects = [sd * _contrasts(size)[state] for sd, size, state in causes]
    design = np.column_stack([np.full(len(rows), INTERCEPT_SD), *effects])
    outcome = _contrasts(rows.shape[1])

    def height(weights: FloatArray) -> tuple[float, FloatArray]:
        logits = design @ weights @ outcome.T
        logits -= np.logaddexp.reduce(logits, axis=1, keepdims=True)
        return float((rows * logits).sum() - (weights**2).sum() / 2), np.exp(logits)

    weights, totals = np.zeros((design.shape[1], outcome.shape[1])), rows.sum(axis=1)
    best, shares = height(weights)
    for _ in range(MOST_STEPS):
        slope = design.T @ (rows - totals[:, None] * shares) @ outcome - weights
        curvature = _curvature(design, outcome, shares, totals)
        step = np.linalg.solve(curvature, slope.ravel()).reshape(weights.shape)
        if (step * slope).sum() < CONVERGED * (1 - best):
            break
        while (tried := height(weights + step))[0] < best:
            step /= 2
        weights, (best, shares) = weights + step, tried
    return best - float(np.linalg.slogdet(curvature)[1]) / 2


@cache
def _contrasts(size: int) -> FloatArray:
    """A row per state, any two of them 1 apart, so that the states' order does not matter."""
    return helmert(size).T / np.sqrt(2)


def _curvature(
    design: FloatArray, outcome: FloatArray, shares: FloatArray, totals: FloatArray
) -> FloatArray:
    centred = outcome - (shares @ outcome)[:, None]
    spread = (centred * (shares * totals[:, None])[..., None]).transpose(0, 2, 1) @ centred
    terms, odds = design.shape[1], outcome.shape[1]
    weighted = (design[:, :, None, None] * spread[:, None]).reshape(len(design), -1)
    blocks = (design.T @ weighted).reshape(terms, terms, odds, odds).transpose(0, 2, 1, 3)
    return blocks.reshape(terms * odds, -1) + np.eye(terms * odds)
