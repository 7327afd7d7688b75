"""Ranked answers: a most likely value and a range, read as a normal truncated to 0–100."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_ndtr, ndtr, ndtri

from elicitation.errors import InputError
from probabilities.maths.answers import Range, Shares
from variables.maths.definitions import Definition, Kind

REACH = 10  # The most likely value may lie this many points outside the range.
FLAT = 80  # The width of a flat distribution. No truncated normal is wider.
SD_LIMITS = (0.1, 1000.0)


def range_from_units(definition: Definition, most_likely: float, low: float, high: float) -> Range:
    """Check an answer in the variable's own unit (0–100 without cut-points), and scale it."""
    name = definition.name
    if definition.kind is not Kind.RANKED:
        raise InputError(f"“{name}” is not ranked, so it needs a share for each state.")
    cuts = definition.cut_points or (0, 100)
    values = {"most likely value": most_likely, "low end": low, "high end": high}
    if problems := [
        f"The {label} for “{name}” must be from {min(cuts):g} to {max(cuts):g}, not {value:g}."
        for label, value in values.items()
        if not min(cuts) <= value <= max(cuts)
    ]:
        raise InputError(*problems)
    if low > high:
        raise InputError(f"The low end for “{name}”, {low:g}, is above the high end, {high:g}.")
    marks = sorted(zip(cuts, np.linspace(0, 100, len(cuts)), strict=True))
    mode, *ends = np.interp([most_likely, low, high], *np.transpose(marks)).tolist()
    start, end = sorted(ends)
    if round(max(start - mode, mode - end), 9) > REACH:
        raise InputError(
            f"The range for “{name}”, {low:g} to {high:g}, "
            f"must reach the most likely value, {most_likely:g}."
        )
    return Range(mode, start, end)


def range_to_shares(answer: Range, n_states: int) -> Shares:
    """The share of patients in each state, before any flat share is mixed in."""
    if round(answer.high - answer.low, 9) >= FLAT:
        return Shares((1 / n_states,) * n_states)
    sd = sd_from_width(answer.most_likely, answer.high - answer.low)
    return Shares(tuple(binned_normal(answer.most_likely, sd, n_states).tolist()))


def sd_from_width(mode: ArrayLike, width: ArrayLike) -> NDArray[np.float64]:
    """The standard deviation, before truncation, at which P90 − P10 is `width`."""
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
    edges = np.linspace(0, 100, n_states + 1)
    z = (edges - np.asarray(centre)[..., None]) / np.asarray(sd)[..., None]
    # The upper tail rounds to 1, so a state above the centre is mirrored into the lower tail.
    above = z[..., :-1] > 0
    near = log_ndtr(np.where(above, -z[..., :-1], z[..., 1:]))
    far = log_ndtr(np.where(above, -z[..., 1:], z[..., :-1]))
    mass = np.exp(near - near.max(axis=-1, keepdims=True)) * -np.expm1(far - near)
    return mass / mass.sum(axis=-1, keepdims=True)
