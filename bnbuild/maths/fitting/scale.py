"""Shares as points in a space where errors are alike in size: for two states, the log-odds."""

from functools import cache

import numpy as np
from scipy.linalg import helmert

from bnbuild.maths.network import FloatArray
from probabilities.maths.distributions import SMALLEST


@cache
def contrasts(states: int) -> FloatArray:
    """States by dimensions. Log shares times this are a point, and half its transpose undoes it."""
    return np.sqrt(2) * helmert(states).T


def points_of(shares: FloatArray) -> FloatArray:
    return np.log(shares + SMALLEST / 100) @ contrasts(shares.shape[-1])


def shares_of(points: FloatArray) -> FloatArray:
    logs = points @ contrasts(points.shape[-1] + 1).T / 2
    odds = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def away_from_normal(states: int, normal: int) -> FloatArray:
    """The move that adds 1 to the log-odds of every other state against the normal one."""
    return -contrasts(states)[normal]


def floored(table: FloatArray, least: FloatArray | float = SMALLEST) -> FloatArray:
    """No cell under `least`. Each row's largest cell pays for that."""
    raised = np.maximum(table, least)
    largest = np.arange(table.shape[-1]) == raised.argmax(axis=-1)[..., None]
    return raised - largest * (raised.sum(axis=-1, keepdims=True) - 1)
