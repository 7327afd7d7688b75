"""Fenton's ranked nodes, as AgenaRisk computes them."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from bnbuild.maths.network import FloatArray
from probabilities.maths.distributions import binned_normal

POINTS = 5  # In each parent's interval, both ends included.
MAX_COMBINATIONS = 1_000_000
RELATIVE = ("wmean", "mixminmax")  # Only their weights' ratios matter, so they are given as shares.


def _leaning(x: FloatArray, w: FloatArray) -> FloatArray:
    return ((w - 1) * x + x.sum(axis=-1, keepdims=True)) / (w + len(w) - 1)


CENTRES: dict[str, Callable[[FloatArray, FloatArray], FloatArray]] = {
    "wmean": lambda x, w: x @ w / w.sum(),
    "wmin": lambda x, w: _leaning(x, w).min(axis=-1),
    "wmax": lambda x, w: _leaning(x, w).max(axis=-1),
    "mixminmax": lambda x, w: (w[0] * x.min(axis=-1) + w[1] * x.max(axis=-1)) / w.sum(),
}


def fenton_rows(
    function: str,
    weights: FloatArray,
    variance: float,
    shape: tuple[int, ...],
    rows: Iterable[ArrayLike],
    n_states: int,
) -> FloatArray:
    """The shares in each of `rows`, for parents with `shape` states. The scale is 0–1."""
    within = np.indices((POINTS,) * len(shape)).reshape(len(shape), -1).T / (POINTS - 1)
    centres = (CENTRES[function]((within + np.asarray(row)) / shape, weights) for row in rows)
    sd = 100 * np.sqrt(variance)
    return np.array([binned_normal(100 * centre, sd, n_states).mean(axis=0) for centre in centres])
