"""How a condition's frequency follows a score: calibration, and logistic regression."""

import math
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.network import FloatArray
from validation.maths.accuracy.estimates import FEWEST, Estimate, Truth, normal, too_few

GROUPS, FEWEST_IN_GROUP, FEWEST_FOR_TEST = 10, 5, 50
SEPARATED = "The score separates the two groups, so the best curve is a step with no finite slope."


@dataclass(frozen=True)
class CalibrationBin:
    n: int
    observed: int
    expected: float


def brier(chances: FloatArray, truth: Truth) -> Estimate:
    if len(truth) < FEWEST:
        return Estimate(reason=f"Too few records: this needs at least {FEWEST}.")
    errors = (chances - truth) ** 2
    return normal(errors.mean(), errors.var(ddof=1) / len(errors), 0, 1)


def groups(chances: FloatArray, truth: Truth) -> list[CalibrationBin]:
    """Tenths by probability, or fewer in a small sample. Equal probabilities stay together."""
    count = min(GROUPS, len(truth) // FEWEST_IN_GROUP)
    if count < 2:
        return []
    places = np.quantile(chances, np.arange(1, count) / count).searchsorted(chances)
    members = (places == place for place in np.unique(places))
    return [
        CalibrationBin(int(m.sum()), int(truth[m].sum()), float(chances[m].sum())) for m in members
    ]


def hosmer_lemeshow(chances: FloatArray, truth: Truth) -> tuple[Estimate, Estimate, Estimate]:
    """χ², its degrees of freedom and p. Nothing was fitted to these patients, so none is lost."""
    from scipy.special import chdtrc

    tenths = groups(chances, truth)
    uncertain = [group for group in tenths if 1e-100 < group.expected < group.n]
    reason = too_few(truth)
    if len(truth) < FEWEST_FOR_TEST:
        reason = f"Too few records: this needs at least {FEWEST_FOR_TEST}."
    elif any(g.observed != round(g.expected) for g in tenths if g not in uncertain):
        reason = "A probability of 0 or 1 was wrong, so calibration fails without a test."
    elif not uncertain:
        reason = "Every probability is 0 or 1."
    if reason:
        return (Estimate(reason=reason),) * 3
    chi2 = sum(
        (g.observed - g.expected) ** 2 * g.n / (g.expected * (g.n - g.expected)) for g in uncertain
    )
    return Estimate(chi2), Estimate(len(uncertain)), Estimate(float(chdtrc(len(uncertain), chi2)))


@dataclass(frozen=True)
class LogisticFit:
    chi2: Estimate  # The likelihood ratio against a constant.
    p: Estimate
    slope: Estimate
    midpoint: Estimate  # The score at which the curve gives an even chance.


def regress(scores: FloatArray, truth: Truth) -> LogisticFit:
    if reason := too_few(truth) or ("" if np.ptp(scores) else "Every record has the same score."):
        return LogisticFit(*[Estimate(reason=reason)] * 4)
    deviance, slope, midpoint = _step(scores, truth) or _curve(scores, truth)
    chi2 = max(_constant_deviance(truth) - deviance, 0.0)
    return LogisticFit(Estimate(chi2), Estimate(math.erfc(math.sqrt(chi2 / 2))), slope, midpoint)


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
    spread = np.median(abs(scores - centre)[scores != centre])  # Robust to outliers.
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
