"""A figure with its 95% interval, or the reason that there is none."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Truth = NDArray[np.bool_]  # For each patient, whether they have the condition.
Z = NormalDist().inv_cdf(0.975)
FEWEST = 2  # With the condition, and without: a variance needs two.


@dataclass(frozen=True)
class Estimate:
    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str = ""


def wilson(count: int, total: int, of: str = "records") -> Estimate:
    from scipy.stats import binomtest  # Slow to import, and most commands do not need it.

    if not total:
        return Estimate(reason=f"There are no {of}.")
    ends = binomtest(count, total).proportion_ci(method="wilson")
    return Estimate(count / total, float(ends.low), float(ends.high))


def normal(
    value: float, variance: float, least: float = -math.inf, most: float = math.inf
) -> Estimate:
    half = Z * math.sqrt(variance)
    return Estimate(float(value), float(max(value - half, least)), float(min(value + half, most)))


def too_few(truth: Truth) -> str:
    """Why the two groups cannot be compared, if they cannot."""
    present, absent = int(truth.sum()), int((~truth).sum())
    if min(present, absent) >= FEWEST:
        return ""
    return (
        f"Too few records: {present} with the condition and {absent} without. "
        f"This needs at least {FEWEST} of each."
    )
