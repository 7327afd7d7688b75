"""How well a score puts patients with a condition above those without."""

import math

import numpy as np

from bnbuild.maths.network import FloatArray
from validation.maths.accuracy.estimates import Estimate, Truth, normal, too_few

CURVE_POINTS = 400


def area(scores: FloatArray, truth: Truth) -> Estimate:
    """The area under the ROC curve, with DeLong's interval. Ties count half."""
    if reason := too_few(truth):
        return Estimate(reason=reason)
    present, absent = _placements(scores, truth)
    return normal(present.mean(), _variance(present, absent), 0, 1)


def paired(first: FloatArray, second: FloatArray, truth: Truth) -> tuple[Estimate, Estimate]:
    """DeLong's test on the same patients: the first area less the second, and the two-sided p."""
    if reason := too_few(truth):
        return Estimate(reason=reason), Estimate(reason=reason)
    ours, theirs = _placements(first, truth), _placements(second, truth)
    present, absent = ours[0] - theirs[0], ours[1] - theirs[1]
    difference, variance = float(present.mean()), _variance(present, absent)
    if variance < 1e-24:
        reason = "The difference does not vary between records, so it cannot be tested."
        return Estimate(difference), Estimate(reason=reason)
    p = math.erfc(abs(difference) / math.sqrt(2 * variance))
    return normal(difference, variance, -1, 1), Estimate(p)


def youden(scores: FloatArray, truth: Truth) -> Estimate:
    """The score with the most sensitivity plus specificity. Of equals, the highest."""
    if reason := too_few(truth):
        return Estimate(reason=reason)
    cutoffs, false, true = _called(scores, truth)
    return Estimate(float(cutoffs[np.argmax(true * false[-1] - false * true[-1])]))


def curve(scores: FloatArray, truth: Truth) -> list[list[float]]:
    """False and true positive rates, thinned to what a plot can show."""
    if too_few(truth):
        return []
    _, false, true = _called(scores, truth)
    points = np.column_stack([np.r_[0, false / false[-1]], np.r_[0, true / true[-1]]])
    if len(points) > CURVE_POINTS:
        moves = np.diff(np.floor(points.sum(axis=1) * CURVE_POINTS / 2)) > 0
        points = points[np.r_[True, moves] | np.r_[moves, True]]
    return points.tolist()


def _called(scores: FloatArray, truth: Truth) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each distinct score from the top, with the false and true positives from it upwards."""
    cutoffs, places = np.unique(scores, return_inverse=True)
    false, true = (
        np.bincount(places[group], minlength=len(cutoffs))[::-1].cumsum(dtype=float)
        for group in (~truth, truth)
    )
    return cutoffs[::-1], false, true


def _placements(scores: FloatArray, truth: Truth) -> tuple[FloatArray, FloatArray]:
    """For each patient, the share of the other group that the score orders rightly with them."""
    present, absent = scores[truth], scores[~truth]
    return _share_below(present, absent), 1 - _share_below(absent, present)


def _share_below(scores: FloatArray, others: FloatArray) -> FloatArray:
    others = np.sort(others)
    return (others.searchsorted(scores) + others.searchsorted(scores, "right")) / (2 * len(others))


def _variance(present: FloatArray, absent: FloatArray) -> float:
    return float(present.var(ddof=1) / len(present) + absent.var(ddof=1) / len(absent))
