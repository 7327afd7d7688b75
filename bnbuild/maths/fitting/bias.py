"""The bias that a whole panel shares, from rows whose true values are published."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bnbuild.maths.fitting.scale import contrasts, points_of
from bnbuild.maths.network import FloatArray

LEAST_FIGURES = 5
RAREST = 1e-4
PRIOR_SDS = np.array([0.2, 0.3, 0.8])  # Of the slope, the lift and the further lift of targets.
QUESTION_SD = 0.25  # Of an error that everyone asked one question shares.


class PublishedPair(NamedTuple):
    published: FloatArray
    panel: FloatArray
    variance: float  # Of the panel's value.
    away: FloatArray  # From the normal state.
    is_target: bool


@dataclass(frozen=True)
class Bias:
    """In log-odds, panel = slope × truth + lift away from normal (+ target_lift, for a target)."""

    figures: int
    slope: float
    lift: float
    target_lift: float


@dataclass(frozen=True, eq=False)
class BiasEstimate:
    bias: Bias
    covariance: FloatArray = field(repr=False)


def compared(
    published: FloatArray, panel: FloatArray, normal: int, variance: float, is_target: bool
) -> PublishedPair | None:
    """Among the states that are common enough for people to give a figure for."""
    states = np.flatnonzero(published >= RAREST)
    if len(states) < 2:
        return None
    away = (states != normal) @ contrasts(len(states))
    points = points_of(published[states]), points_of(panel[states])
    return PublishedPair(*points, variance, away, is_target)


def terms(points: FloatArray, away: FloatArray, is_target: bool) -> FloatArray:
    """How a panel's rows move with the slope, the lift and the targets' lift, on a last axis."""
    return np.stack(np.broadcast_arrays(points, away, away * is_target), axis=-1)


def estimate_bias(comparisons: Sequence[PublishedPair]) -> BiasEstimate | None:
    """A ridge regression of the panel's rows on the published ones."""
    if len(comparisons) < LEAST_FIGURES:
        return None
    precision, pull = np.diag(PRIOR_SDS**-2), np.zeros(3)
    for each in comparisons:
        design = terms(each.published, each.away, each.is_target)
        weighted = design.T / (each.variance + QUESTION_SD**2)
        precision += weighted @ design
        pull += weighted @ (each.panel - each.published)
    covariance = np.linalg.inv(precision)
    slope, lift, target_lift = (covariance @ pull).tolist()
    bias = Bias(len(comparisons), max(1 + slope, 0.3), lift, target_lift)
    return BiasEstimate(bias, covariance)
