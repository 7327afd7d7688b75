"""Logistic regression of a condition on one score."""

import math
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.network import FloatArray
from validation.maths.accuracy.estimates import Estimate, Truth, normal, too_few

SEPARATED = "The score separates the two groups, so the best curve is a step with no finite slope."


@dataclass(frozen=True)
class Logistic:
    chi2: Estimate  # The likelihood ratio against a constant.
    p: Estimate
    slope: Estimate
    midpoint: Estimate  # The score at which the curve gives an even chance.


def regress(scores: FloatArray, truth: Truth) -> Logistic:
    if reason := too_few(truth) or ("" if np.ptp(scores) else "Every patient has the same score."):
        return Logistic(*[Estimate(reason=reason)] * 4)
    deviance, slope, midpoint = _step(scores, truth) or _curve(scores, truth)
    chi2 = max(_constant_deviance(truth) - deviance, 0.0)
    return Logistic(Estimate(chi2), Estimate(math.erfc(math.sqrt(chi2 / 2))), slope, midpoint)


def _step(scores: FloatArray, truth: Truth) -> tuple[float, Estimate, Estimate] | None:
    """The limit of the fit where the groups at most touch, which no iteration would reach."""
    for lower in (truth, ~truth):
        top, bottom = scores[lower].max(), scores[~lower].min()
        if top <= bottom:
            deviance = _constant_deviance(truth[scores == top])
            return deviance, Estimate(reason=SEPARATED), Estimate(float(top + bottom) / 2)
    return None


def _curve(scores: FloatArray, truth: Truth) -> tuple[float, Estimate, Estimate]:
    from scipy.optimize import minimize  # Slow to import, and most commands do not need it.

    centre = np.median(scores)
    spread = np.median(abs(scores - centre)[scores != centre])  # A wild score does not move it.
    design = np.column_stack([np.ones(len(scores)), (scores - centre) / spread])

    def chances(at: FloatArray) -> FloatArray:
        return np.exp(-np.logaddexp(0, -design @ at))

    found = minimize(
        lambda at: np.logaddexp(0, np.where(truth, -1, 1) * (design @ at)).sum(),
        np.zeros(2),
        jac=lambda at: design.T @ (chances(at) - truth),
        hess=lambda at: design.T * (chances(at) * chances(-at)) @ design,
        method="trust-exact",
        tol=1e-10,
    )
    fit, deviance, covariance = found.x, 2 * float(found.fun), np.linalg.pinv(found.hess, rcond=0)
    slope = normal(fit[1] / spread, covariance[1, 1] / spread**2)
    if abs(fit[1]) < 1e-9:
        return deviance, slope, Estimate(reason="The curve is flat, so it has no midpoint.")
    gradient = spread * np.array([-1 / fit[1], fit[0] / fit[1] ** 2])
    variance = max(gradient @ covariance @ gradient, 0)
    return deviance, slope, normal(centre - spread * fit[0] / fit[1], variance)


def _constant_deviance(truth: Truth) -> float:
    counts = (int(truth.sum()), int((~truth).sum()))
    return -2 * sum(count * math.log(count / len(truth)) for count in counts if count)
