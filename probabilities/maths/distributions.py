"""Answers as distributions over states. A range is read as a normal truncated to 0–100."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

SD_LIMITS = (0.1, 1000.0)
BOUND = 1e-3  # A bare 0 says only "rarer than this".
SMALLEST = 1e-6  # Evidence can never overturn a zero, so no probability is smaller.


def sd_from_width(mode: ArrayLike, width: ArrayLike) -> NDArray[np.float64]:
    """The standard deviation, before truncation, at which P90 − P10 is `width`."""
    from scipy.special import ndtr, ndtri  # Slow to import, and most commands do not need it.

    centre = np.asarray(mode, dtype=float)
    small, large = (np.full(centre.shape, limit) for limit in SD_LIMITS)
    for _ in range(45):  # Bisection takes a whole panel's answers at once.
        sd = np.sqrt(small * large)
        below = ndtr(-centre / sd)
        inside = ndtr((100 - centre) / sd) - below
        narrow = sd * (ndtri(below + 0.9 * inside) - ndtri(below + 0.1 * inside)) < width
        small, large = np.where(narrow, sd, small), np.where(narrow, large, sd)
    return np.sqrt(small * large)


def binned_normal(centre: ArrayLike, sd: ArrayLike, n_states: int) -> NDArray[np.float64]:
    """Shares per state along a new last axis. The centre may lie far off the scale."""
    from scipy.special import log_ndtr

    edges = np.linspace(0, 100, n_states + 1)
    z = (edges - np.asarray(centre)[..., None]) / np.asarray(sd)[..., None]
    # The upper tail rounds to 1, so a state above the centre is mirrored into the lower tail.
    above = z[..., :-1] > 0
    near = log_ndtr(np.where(above, -z[..., :-1], z[..., 1:]))
    far = log_ndtr(np.where(above, -z[..., 1:], z[..., :-1]))
    mass = np.exp(near - near.max(axis=-1, keepdims=True)) * -np.expm1(far - near)
    return mass / mass.sum(axis=-1, keepdims=True)


def fill_bounds(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """Give each bare 0 among one question's answers (a row each) a figure within its bound.

    That is the median of colleagues' figures within the bound, or else half the bound.
    """
    filled = np.where(shares > 0, shares, BOUND / 2)
    for state in np.flatnonzero((shares == 0).any(axis=0)):
        column = shares[:, state]
        if (figures := column[(column > 0) & (column < BOUND)]).size:
            filled[column == 0, state] = np.median(figures)
    filled = np.maximum(filled, SMALLEST**2)
    return filled / filled.sum(axis=1, keepdims=True)
