"""Stage 3's questions, and the three kinds of answer to one.

A page sends `{"shares": [percent, …]}`, `{"range": [most likely, low, high]}` or
`{"never": true}`, and the site stores that. `parse` checks the panellist's own figures and keeps
them as `typed`, which is what `to_json`, `describe` and `cells` (rows of answers.csv) give back.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from elicitation.errors import InputError
from probabilities.maths.distributions import binned_normal, sd_from_width
from probabilities.maths.values import frequency, shown_states, unit_of
from variables.maths.definitions import Category, Definition, Kind

REACH = 10  # The most likely value may lie this many points outside the range.
FLAT = 80  # The width of a flat distribution. No truncated normal is wider.
LARGEST = 1e15  # JSON can carry whole numbers that no float holds.
NEVER_OFFER = "never"


@dataclass(frozen=True, order=True)
class Question:
    """One variable under one combination of its parents' states."""

    variable: str
    given: tuple[tuple[str, str], ...] = ()  # (parent, state), in `Structure.parents` order.


@dataclass(frozen=True)
class Shares:
    """A proportion per state, in the variable's order, summing to 1. A bare 0 is only a bound."""

    proportions: tuple[float, ...]
    typed: tuple[float, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def parse(cls, variable: Definition, percents: Sequence[float]) -> Self:
        """One percentage per state, in the variable's order. Totals of 99–101 are rescaled."""
        name, states = variable.name, variable.states
        if len(percents) != len(states):
            raise InputError(
                f"“{name}” needs {len(states)} shares, one a state, not {len(percents)}."
            )
        if problems := [
            f"The share for “{state}” of “{name}” must be from 0 to 100, not {percent:g}."
            for state, percent in zip(states, percents, strict=True)
            if not 0 <= percent <= 100
        ]:
            raise InputError(*problems)
        total = math.fsum(percents)
        if not 99 <= round(total, 9) <= 101:
            raise InputError(f"The shares for “{name}” total {total:g}. They must total 100.")
        return cls(tuple(percent / total for percent in percents), tuple(percents))

    def suits(self, variable: Definition) -> bool:
        return len(self.proportions) == len(variable.states)

    def to_json(self) -> dict[str, Any]:
        return {"shares": list(self.typed)}

    def describe(self, variable: Definition) -> str:
        shown = shown_states(variable).items()
        return "\n".join(f"{name}: {frequency(self.typed[state])}" for state, name in shown)

    def cells(self, variable: Definition) -> list[tuple[str, ...]]:
        percents = zip(variable.states, self.typed, strict=True)
        return [(state, repr(percent), "", "", "") for state, percent in percents]

    def as_shares(self, n_states: int) -> Self:
        return self

    @property
    def place(self) -> float:
        """On the 0–100 scale: the mean, with each state at its middle."""
        k = len(self.proportions)
        return sum(share * (state + 0.5) * 100 / k for state, share in enumerate(self.proportions))


@dataclass(frozen=True)
class Range:
    """A ranked answer on the 0–100 scale: the mode, and the range that holds 8 in 10 patients."""

    most_likely: float
    low: float
    high: float
    typed: tuple[float, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def parse(cls, variable: Definition, most_likely: float, low: float, high: float) -> Self:
        """Check an answer in the variable's own unit (0–100 without cut-points), and scale it."""
        name = variable.name
        if variable.kind is not Kind.RANKED:
            raise InputError(f"“{name}” is not ranked, so it needs a share for each state.")
        cuts = variable.cut_points or (0, 100)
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
        return cls(mode, start, end, (most_likely, low, high))

    def suits(self, variable: Definition) -> bool:
        return variable.kind is Kind.RANKED

    def to_json(self) -> dict[str, Any]:
        return {"range": list(self.typed)}

    def describe(self, variable: Definition) -> str:
        most_likely, low, high = (f"{figure:.12g}" for figure in self.typed)
        measure = f"{most_likely} {unit_of(variable)}".strip()
        return f"Most likely {measure}; 8 in 10 from {low} to {high}"

    def cells(self, variable: Definition) -> list[tuple[str, ...]]:
        return [("", "", *map(repr, self.typed))]

    def as_shares(self, n_states: int) -> Shares:
        """The share of patients in each state, before any flat share is mixed in."""
        if round(self.high - self.low, 9) >= FLAT:
            return Shares((1 / n_states,) * n_states)
        sd = sd_from_width(self.most_likely, self.high - self.low)
        return Shares(tuple(binned_normal(self.most_likely, sd, n_states).tolist()))

    @property
    def place(self) -> float:
        return self.most_likely


@dataclass(frozen=True)
class NeverOffer:
    """For a treatment: "I would never offer this"."""

    @classmethod
    def parse(cls, variable: Definition) -> Self:
        if not (value := cls()).suits(variable):
            raise InputError(f"“{variable.name}” is not a treatment, so it needs a figure.")
        return value

    def suits(self, variable: Definition) -> bool:
        return variable.category is Category.TREATMENT

    def to_json(self) -> dict[str, Any]:
        return {"never": True}

    def describe(self, variable: Definition) -> str:
        return "I would never offer this"

    def cells(self, variable: Definition) -> list[tuple[str, ...]]:
        return [("", NEVER_OFFER, "", "", "")]


Value = Shares | Range | NeverOffer


@dataclass(frozen=True)
class RowAnswer:
    panellist: str
    question: Question
    value: Value
    round: int = 1  # An export relabels people in each round, so a person is a label in a round.


def read_value(variable: Definition, value: Any) -> Value:
    match list(value.items()) if isinstance(value, dict) else None:
        case [("shares", list(percents))]:
            return Shares.parse(variable, _numbers(percents))
        case [("range", [most_likely, low, high])]:
            return Range.parse(variable, *_numbers([most_likely, low, high]))
        case [("never", True)]:
            return NeverOffer.parse(variable)
    raise InputError("An answer needs a share for each state, or a most likely value and a range.")


def latest_of(answers: Iterable[RowAnswer]) -> list[RowAnswer]:
    """Of answers in the order given, each panellist's last to each question."""
    return list({(answer.question, answer.panellist): answer for answer in answers}.values())


def figures_among(values: Iterable[Value]) -> list[Shares | Range]:
    return [value for value in values if not isinstance(value, NeverOffer)]


def _numbers(values: list[Any]) -> list[float]:
    if not all(type(value) in (int, float) and abs(value) < LARGEST for value in values):
        raise InputError("A figure is missing, or is not a number.")
    return values
