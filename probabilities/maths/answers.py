"""Stage 3's questions and what a panellist can say to one."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Question:
    """One variable under one combination of its parents' states."""

    variable: str
    given: tuple[tuple[str, str], ...] = ()  # (parent, state), in `Structure.parents` order.


@dataclass(frozen=True)
class Shares:
    """A proportion per state, in the variable's order, summing to 1. A bare 0 is only a bound."""

    proportions: tuple[float, ...]


@dataclass(frozen=True)
class Range:
    """A ranked answer on the 0–100 scale: the mode, and the range that holds 8 in 10 patients."""

    most_likely: float
    low: float
    high: float


@dataclass(frozen=True)
class NeverOffer:
    """For a treatment: "I would never offer this"."""


@dataclass(frozen=True)
class Answer:
    panellist: str
    question: Question
    value: Shares | Range | NeverOffer
    round: int = 1  # An export relabels people in each round, so a person is a label in a round.
