"""How simulated people misjudge a row of a table. `docs/method.md` has the equation."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

FloatArray = NDArray[np.float64]


@dataclass(frozen=True)
class PanelProfile:
    """A kind of panel. Spreads are standard deviations; the defaults follow real panels."""

    noise: float = 0.65 / 2**0.5  # Of each state's log share, for the typical person.
    noise_spread: float = 0.35  # Between people, of the noise's logarithm.
    noise_per_cause: float = 0.15  # The noise grows by this for each cause after the first.
    slope_spread: float = 0.2  # Of the logarithm of how much each exaggerates.
    lean_spread: float = 0.35  # Of each person's lean towards the states that are not normal.
    reversed_rate: float = 0.01
    random_rate: float = 0.01
    rarest: float = 1e-4  # Nobody imagines a smaller share.
    rounds: bool = True

    # What the panel shares.
    shared_noise: float = 0.0  # Of each state's log share, for all who are asked one question.
    slope: float = 1.0
    target_lift: float = 0.0  # In log-odds, towards the states that are not normal.
    lift_spread: float = 0.0  # Of a further lift, which differs by variable.
    curvature: float = 1.0  # Of Prelec's weighting. Below 1, small chances are overweighted.
    anchoring: float = 0.0  # How far a row is drawn towards the one with no causes.
    biased_share: float = 1.0  # Of the people, who have the five biases above.

    # The setting in which they are rehearsed.
    published: int = 0  # True rows that the team has from the literature.
    missing: float = 0.3  # The share of their findings that patients lack.


class TrueRow(NamedTuple):
    """What a question is about, and its true answer."""

    variable: str
    causes: tuple[tuple[str, str], ...]  # Each parent that is not normal, with its state.
    shares: FloatArray
    without_causes: FloatArray  # The variable's shares when every parent is normal.
    normal: int
    is_target: bool


class Traits(NamedTuple):
    slope: float
    lean: float
    noise: float
    biased: bool


@dataclass(eq=False)
class Respondents:
    """People of one kind. Each keeps the traits drawn when they first answer."""

    people: PanelProfile
    rng: np.random.Generator
    _traits: dict[Hashable, Traits] = field(default_factory=dict)
    _lifts: dict[str, float] = field(default_factory=dict)
    _shared: dict[Hashable, FloatArray] = field(default_factory=dict)

    def traits(self, person: Hashable) -> Traits:
        if person not in self._traits:
            self._traits[person] = Traits(
                self.rng.lognormal(0, self.people.slope_spread),
                self.rng.normal(0, self.people.lean_spread),
                self.people.noise * self.rng.lognormal(0, self.people.noise_spread),
                self.rng.random() < self.people.biased_share,
            )
        return self._traits[person]

    def shares(self, person: Hashable, row: TrueRow) -> FloatArray:
        people, rng, own, count = self.people, self.rng, self.traits(person), len(row.shares)
        believed, lift = self._biased(row) if own.biased else (self._logs(row.shares), 0.0)
        shared = self._shared.setdefault(
            (row.variable, row.causes), rng.normal(0, people.shared_noise, count)
        )
        noise = own.noise * (1 + people.noise_per_cause * max(len(row.causes) - 1, 0))
        lean = (own.lean + lift) * (np.arange(count) != row.normal)
        shares = softmax(own.slope * believed + lean + shared + rng.normal(0, noise, count))
        if (slip := rng.random()) < people.reversed_rate:
            shares = shares[::-1]
        elif slip < people.reversed_rate + people.random_rate:
            shares = rng.dirichlet(np.ones(count))
        return rounded(shares) if people.rounds else shares

    def _biased(self, row: TrueRow) -> tuple[FloatArray, float]:
        """The log shares that a biased person starts from, and their lift."""
        people, logs = self.people, self._logs(row.shares)
        logs = logs + people.anchoring * (self._logs(row.without_causes) - logs)
        lift = self._lifts.setdefault(row.variable, self.rng.normal(0, people.lift_spread))
        lift += people.target_lift * row.is_target
        return -people.slope * np.abs(logs) ** people.curvature, lift

    def _logs(self, shares: FloatArray) -> FloatArray:
        return np.log(np.maximum(shares, self.people.rarest))


def rounded(shares: FloatArray) -> FloatArray:
    """To fives from 10%, to whole numbers from 1%, and to one figure below that.

    The largest share makes up the total. If the others leave it nothing, all are scaled.
    """
    percents = np.array([5 * round(p / 5) if p >= 10 else float(f"{p:.1g}") for p in 100 * shares])
    largest = shares.argmax()
    if (rest := 100 - np.delete(percents, largest).sum()) > 0:
        percents[largest] = rest
    return np.asarray(percents / percents.sum())
