"""Answers given as shares of 100 patients."""

import numpy as np
from numpy.typing import NDArray

BOUND = 1e-3  # A bare 0 says only "rarer than this".
SMALLEST = 1e-6  # Evidence can never overturn a zero, so no probability is smaller.


def fill_bounds(
    shares: NDArray[np.float64], ceiling: NDArray[np.float64] | float = BOUND / 2
) -> NDArray[np.float64]:
    """Give each bare 0 among one question's answers (a row each) a figure within its bound.

    That is the median of colleagues' figures within the bound, or else `ceiling` (per state).
    """
    filled = np.where(shares > 0, shares, ceiling)
    for state in np.flatnonzero((shares == 0).any(axis=0)):
        column = shares[:, state]
        if (figures := column[(column > 0) & (column < BOUND)]).size:
            filled[column == 0, state] = np.median(figures)
    filled = np.maximum(filled, SMALLEST**2)
    return filled / filled.sum(axis=1, keepdims=True)
