"""The models that a table may follow. Each is linear in its parameters, or is made so at its fit.

A row is its model's mean, plus `trend` times what the study's tables have in common, plus
`features` times this table's own parameters, which are normal about 0.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import leastsq

from bnbuild.maths.fitting import fenton
from bnbuild.maths.fitting.design import Design, IntArray
from bnbuild.maths.fitting.observations import Observations
from bnbuild.maths.fitting.scale import away_from_normal, points_of
from bnbuild.maths.network import FloatArray
from probabilities.maths.distributions import binned_normal
from structure.maths.graph import Structure
from variables.maths.definitions import TARGETS, Category, Definition, Kind

# What tables have in common, in log-odds away from normal: the level of a variable with no cause,
# the level where all causes are normal, and a cause's effect. Then how targets differ in each, and
# the log of a noisy-OR cause's hazard. These are the prior's means and standard deviations.
TREND = np.array([-1.0, -2.0, 1.0, 0, 0, 0, -1.2])
TREND_SD = np.array([1.5, 1.0, 0.7, 0.7, 0.7, 0.5, 1.0])
ROOT, LEVEL, EFFECT, TARGETS_DIFFER, HAZARD = 0, 1, 2, 3, 6
COMMON = 0.5  # The SD of what a table's effects share, against each one's own.
STEP = 1e-6  # For numerical derivatives.
EFFECT_SDS = (0.3, 0.8, 2.0, 5.0)
CURVED_SDS = (0.7, 1.8)
DEPARTURE_SDS = (0, 0.35, 1.0, 3.0)
UNRELATED = (10.0,)  # A departure so large that no row informs another.
DAMPING = 0.5


class Linear(NamedTuple):
    mean: FloatArray  # Rows by dimensions.
    trend: FloatArray  # Rows by dimensions by the entries of TREND.
    # The level's, then the effects'. Each has a line for every row where the dimensions are
    # independent and alike, and otherwise for every row and dimension.
    features: tuple[FloatArray, FloatArray]


@dataclass(eq=False)
class Family(ABC):
    name: str
    variable: Definition
    design: Design
    effect_sds: tuple[float, ...]
    departure_sds: tuple[float, ...]

    @property
    def key(self) -> str:
        """Families with one key share what the study has learnt of their sizes."""
        return f"{self.name} {self.role}"

    @property
    def role(self) -> str:
        """Conditions, treatments and the rest each have tables of their own kind."""
        return self.variable.category if self.variable.category in TARGETS else ""

    @abstractmethod
    def at(self, rows: IntArray) -> Linear: ...

    def _trend(self, entry: int) -> FloatArray:
        """The entries of TREND that apply. Treatments follow none."""
        result = np.zeros(len(TREND))
        if self.variable.category is not Category.TREATMENT:
            result[entry] = 1
            if self.variable.category is Category.JUDGEMENT and entry != HAZARD:
                result[entry + TARGETS_DIFFER] = 1
        return result


@dataclass(eq=False)
class Logistic(Family):
    damping: float = 0.0  # With c causes, each has its effect times c to the minus this.

    @property
    def key(self) -> str:
        return f"{self.name} {self.damping} {self.role}"

    def at(self, rows: IntArray) -> Linear:
        causes = self.design.matrix(rows)[:, 1:]
        total = causes.sum(axis=1, keepdims=True)
        effects = np.concatenate([causes, COMMON * total], axis=1)
        if self.damping:
            damped = np.maximum(total, 1) ** -self.damping
            effects, total = effects * damped, total * damped
        level, effect = self._trends
        trend, features = level + total[..., None] * effect, (np.ones((len(rows), 1)), effects)
        return Linear(np.zeros(trend.shape[:2]), trend, features)

    @cached_property
    def _trends(self) -> tuple[FloatArray, FloatArray]:
        """Of the level and of one cause's effect: dimensions by the entries of TREND."""
        away = away_from_normal(len(self.variable.states), self.variable.normal)[:, None]
        return away * self._trend(LEVEL if self.design.shape else ROOT), away * self._trend(EFFECT)


@dataclass(eq=False)
class Curved(Family):
    """Its first `levels` parameters set the table's level, and the rest are effects."""

    def begin(self, mean: FloatArray, trend: FloatArray, units: FloatArray, levels: int) -> None:
        """The prior's mean is `mean + trend @ TREND`. `units` make its spreads like log-odds."""
        self.mean, self.trend, self.units, self.levels = mean, trend, units, levels
        self.parameters, self.misfit = mean + trend @ TREND, 0.3**2
        self._nudges = STEP * np.eye(len(mean) + 1, len(mean), -1)

    @abstractmethod
    def shares(self, parameters: FloatArray, rows: IntArray) -> FloatArray:
        """Sets of parameters by rows by states."""

    def refit(
        self, rows: IntArray, points: FloatArray, variances: FloatArray, trend: FloatArray
    ) -> Linear:
        """At the posterior's mode, allowing each row the miss that the last fit had."""
        centre, prior = self.mean + self.trend @ trend, np.diag(0.5 / self.units)
        sds = np.sqrt(variances + self.misfit + 0.01**2)[:, None]

        @lru_cache(maxsize=2)  # The search asks for values and then slopes at the same place.
        def tangent(parameters: bytes) -> tuple[FloatArray, FloatArray]:
            return self._tangent(np.frombuffer(parameters), rows)

        def residuals(parameters: FloatArray) -> FloatArray:
            misses = (tangent(parameters.tobytes())[0] - points) / sds
            return np.concatenate([misses.ravel(), prior @ (parameters - centre)])

        def slopes(parameters: FloatArray) -> FloatArray:
            own = tangent(parameters.tobytes())[1] / sds[..., None]
            return np.concatenate([own.reshape(-1, len(centre)), prior])

        options = {"ftol": 1e-4, "maxfev": 40, "diag": 1 / self.units, "factor": 0.3}
        self.parameters, *_ = leastsq(
            residuals, self.parameters, Dfun=slopes, full_output=True, **options
        )
        found, weights = tangent(self.parameters.tobytes()), sds**-2
        squares = (weights * (found[0] - points) ** 2).sum()
        self.misfit = float(squares / weights.sum() / points.shape[1])
        return self._linear(*found)

    def at(self, rows: IntArray) -> Linear:
        return self._linear(*self._tangent(self.parameters, rows))

    def _linear(self, points: FloatArray, slopes: FloatArray) -> Linear:
        scaled = slopes.reshape(-1, len(self.units)) * self.units
        effects = scaled[:, self.levels :]
        shared = effects.sum(axis=1, keepdims=True)
        features = scaled[:, : self.levels], np.concatenate([effects, shared], axis=1)
        return Linear(
            points + slopes @ (self.mean - self.parameters), slopes @ self.trend, features
        )

    def _tangent(self, parameters: FloatArray, rows: IntArray) -> tuple[FloatArray, FloatArray]:
        points = points_of(self.shares(parameters + self._nudges, rows))
        return points[0], (points[1:] - points[0]).transpose(1, 2, 0) / STEP


class NoisyMax(Curved):
    """With F the cumulative share, each step's hazard log F(s + 1) − log F(s) is the leak's plus
    that of each cause present. For two states this is the leaky noisy-OR. The parameters are the
    hazards' logarithms.
    """

    def start_from(self, seen: Observations) -> "NoisyMax":
        steps, causes = len(self.variable.states) - 1, self.design.size - 1
        trend = np.repeat([self._trend(LEVEL), self._trend(HAZARD)], [steps, steps * causes], 0)
        self.begin(np.where(trend.any(axis=1), 0.0, -1.0), trend, np.ones(len(trend)), steps)
        return self

    def shares(self, parameters: FloatArray, rows: IntArray) -> FloatArray:
        effects = np.exp(np.minimum(parameters, 5)).reshape(len(parameters), self.design.size, -1)
        hazards = self.design.matrix(rows) @ effects
        below = np.exp(-hazards[..., ::-1].cumsum(axis=-1))[..., ::-1]
        shares = np.concatenate([below[..., :1], below * np.expm1(np.minimum(hazards, 700))], -1)
        # Of two states, causes raise the one that is not normal.
        return shares[..., ::-1] if (self.levels, self.variable.normal) == (1, 1) else shares


class TruncatedNormal(Curved):
    """The parameters are the log of the one SD, then the centre's baseline and effects."""

    def start_from(self, seen: Observations) -> "TruncatedNormal":
        """A narrow range says where in a state its centre lies, which its shares cannot."""
        self.flat, size = seen.flat, self.design.size
        mean = np.array([np.log(20), 50, *[0] * (size - 1)])
        if seen.rows:
            by_row = np.split(seen.normals, np.flatnonzero(np.diff(seen.row)) + 1)
            centres, sds = np.array([np.median(own, axis=0) for own in by_row]).T
            mean[0] = np.log(np.median(np.minimum(sds, 100)))
            mean[1:] += np.linalg.lstsq(self.design.matrix(seen.rows), centres - 50)[0]
        self.begin(mean, np.zeros((size + 1, len(TREND))), np.array([0.3, *[12.0] * size]), 2)
        return self

    def shares(self, parameters: FloatArray, rows: IntArray) -> FloatArray:
        centres, states = parameters[:, 1:] @ self.design.matrix(rows).T, len(self.variable.states)
        shares = binned_normal(centres, np.exp(parameters[:, :1].clip(-3, 7)), states)
        return (1 - self.flat) * shares + self.flat / states


class Fenton(Curved):
    """The parameters are the logarithms of the variance, then of the weights."""

    def start_from(self, seen: Observations) -> "Fenton":
        count = 2 if self.name == "mixminmax" else len(self.design.shape)
        self.flat, mean = seen.flat, np.log([0.02, *[2.0] * count])
        self.begin(mean, np.zeros((count + 1, len(TREND))), np.ones(count + 1), 1)
        return self

    def shares(self, parameters: FloatArray, rows: IntArray) -> FloatArray:
        states, shape = len(self.variable.states), self.design.shape
        tables = [
            fenton.fenton_rows(self.name, values[1:], values[0], shape, rows, states)
            for values in np.exp(parameters.clip(-10, 10))
        ]
        return (1 - self.flat) * np.reshape(tables, (len(tables), -1, states)) + self.flat / states


def families_of(
    structure: Structure, name: str, design: Design, seen: Observations
) -> list[Family]:
    """The default comes first. A model that is set is the only one tried."""
    variable = structure[name]
    model = variable.model or ("logistic" if structure.baseline_of(name) else "")
    if not design.shape:
        return [Logistic("pooled", variable, design, (0,), (0,))]
    if model == "table":
        return [Logistic(model, variable, design, (0,), UNRELATED)]
    curved = (variable, design, CURVED_SDS, DEPARTURE_SDS)
    if model in fenton.CENTRES:
        return [Fenton(model, *curved).start_from(seen)]
    found: list[Family] = []
    if model == "ranked" or (not model and variable.kind is Kind.RANKED):
        found.append(TruncatedNormal("ranked", *curved).start_from(seen))
    elif model == "noisy-or" or (not model and len(variable.states) == 2):
        # Unless it is set, a table that departs far from it is logistic.
        departures = DEPARTURE_SDS if model else DEPARTURE_SDS[:-1]
        found.append(NoisyMax("noisy-or", *curved[:-1], departures).start_from(seen))
    if model in ("", "logistic"):
        found.append(Logistic("logistic", variable, design, EFFECT_SDS, DEPARTURE_SDS))
    if not model and len(design.shape) > 1:
        found.append(Logistic("logistic", variable, design, EFFECT_SDS, DEPARTURE_SDS, DAMPING))
    return found
