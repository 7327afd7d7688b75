"""Stage 3's questions, and the three kinds of answer to one.

A page sends `{"shares": [percent, …]}`, `{"range": [most likely, low, high]}` or
`{"never": true}`, and the site stores that. `parse` checks the panellist's own figures and keeps
them as `typed`, which is what `to_json` and `cells` (rows of answers.csv) give back.

In a discussion the figures are a person's best, and `"lowest"` and `"highest"` list their own
limits: one for each share (null where none is given), or one for a range's most likely value.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from elicitation.errors import InputError
from probabilities.maths.distributions import binned_normal, sd_from_width
from variables.maths.definitions import Category, Definition, Kind

REACH = 10  # The most likely value may lie this many points outside the range.
FLAT = 80  # The width of a flat distribution. No truncated normal is wider.
LARGEST = 1e15  # JSON can carry whole numbers that no float holds.
NEVER_OFFER = "never"
DISCUSSED = "discussed"  # Marks a value in an imported round that was only partly discussed.


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogues, without Django."""
    return message


class Fault:
    """A sentence that is not yet filled in, so that `probabilities.wording` can translate it."""

    def __init__(self, message: str, **facts: str | float) -> None:
        self.message, self.facts = message, facts

    def text(self, translate: Callable[[str], str], number: Callable[[float], str]) -> str:
        facts = {key: v if isinstance(v, str) else number(v) for key, v in self.facts.items()}
        return translate(self.message) % facts


class AnswerError(InputError):
    def __init__(self, *faults: Fault) -> None:
        super().__init__(*(fault.text(str, "{:g}".format) for fault in faults))
        self.faults = faults


@dataclass(frozen=True, order=True)
class Question:
    """One variable under one combination of its parents' states."""

    variable: str
    given: tuple[tuple[str, str], ...] = ()  # (parent, state), in `Structure.parents` order.


@dataclass(frozen=True)
class Limits:
    """The lowest and highest that a person finds plausible, beside each of their best figures."""

    lowest: tuple[float | None, ...] = ()
    highest: tuple[float | None, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"lowest": list(self.lowest), "highest": list(self.highest)} if self.lowest else {}

    def cells(self, place: int) -> tuple[str, ...]:
        ends = (self.lowest[place], self.highest[place]) if self.lowest else (None, None)
        return tuple("" if end is None else repr(end) for end in ends)


@dataclass(frozen=True)
class Shares:
    """A proportion per state, in the variable's order, summing to 1. A bare 0 is only a bound."""

    proportions: tuple[float, ...]
    typed: tuple[float, ...] = field(default=(), compare=False, repr=False)
    limits: Limits = field(default=Limits(), compare=False, repr=False)

    @classmethod
    def parse(cls, variable: Definition, percents: Sequence[float]) -> Self:
        """One percentage per state, in the variable's order. Totals of 99–101 are rescaled."""
        name, states = variable.name, variable.states
        if len(percents) != len(states):
            text = gettext_noop("“%(name)s” needs %(wanted)s shares, one a state, not %(given)s.")
            raise AnswerError(Fault(text, name=name, wanted=len(states), given=len(percents)))
        text = gettext_noop(
            "The share for “%(state)s” of “%(name)s” must be from 0 to 100, not %(given)s."
        )
        if faults := [
            Fault(text, state=state, name=name, given=percent)
            for state, percent in zip(states, percents, strict=True)
            if not 0 <= percent <= 100
        ]:
            raise AnswerError(*faults)
        total = math.fsum(percents)
        if not 99 <= round(total, 9) <= 101:
            text = gettext_noop("The shares for “%(name)s” total %(total)s. They must total 100.")
            raise AnswerError(Fault(text, name=name, total=total))
        return cls(tuple(percent / total for percent in percents), tuple(percents))

    def suits(self, variable: Definition) -> bool:
        return len(self.proportions) == len(variable.states)

    def to_json(self) -> dict[str, Any]:
        return {"shares": list(self.typed)} | self.limits.to_json()

    def cells(self, variable: Definition) -> list[tuple[str, ...]]:
        return [
            (state, repr(self.typed[place]), "", "", "", *self.limits.cells(place))
            for place, state in enumerate(variable.states)
        ]

    def as_shares(self, n_states: int) -> Self:
        return self

    @property
    def place(self) -> float:
        """On the 0–100 scale: the mean, with each state at its middle."""
        k = len(self.proportions)
        return sum(share * (state + 0.5) * 100 / k for state, share in enumerate(self.proportions))


_OFF_THE_SCALE = (
    gettext_noop(
        "The most likely value for “%(name)s” must be from %(min)s to %(max)s, not %(given)s."
    ),
    gettext_noop("The low end for “%(name)s” must be from %(min)s to %(max)s, not %(given)s."),
    gettext_noop("The high end for “%(name)s” must be from %(min)s to %(max)s, not %(given)s."),
)


@dataclass(frozen=True)
class Range:
    """A ranked answer on the 0–100 scale: the mode, and the range that holds 8 in 10 patients."""

    most_likely: float
    low: float
    high: float
    typed: tuple[float, ...] = field(default=(), compare=False, repr=False)
    limits: Limits = field(default=Limits(), compare=False, repr=False)

    @classmethod
    def parse(cls, variable: Definition, most_likely: float, low: float, high: float) -> Self:
        """Check an answer in the variable's own unit (0–100 without cut-points), and scale it."""
        name = variable.name
        if variable.kind is not Kind.RANKED:
            text = gettext_noop("“%(name)s” is not ranked, so it needs a share for each state.")
            raise AnswerError(Fault(text, name=name))
        cuts = variable.cut_points or (0, 100)
        if faults := [
            Fault(text, name=name, min=min(cuts), max=max(cuts), given=value)
            for text, value in zip(_OFF_THE_SCALE, (most_likely, low, high), strict=True)
            if not min(cuts) <= value <= max(cuts)
        ]:
            raise AnswerError(*faults)
        if low > high:
            text = gettext_noop(
                "The low end for “%(name)s”, %(low)s, is above the high end, %(high)s."
            )
            raise AnswerError(Fault(text, name=name, low=low, high=high))
        marks = sorted(zip(cuts, np.linspace(0, 100, len(cuts)), strict=True))
        mode, *ends = np.interp([most_likely, low, high], *np.transpose(marks)).tolist()
        start, end = sorted(ends)
        if round(max(start - mode, mode - end), 9) > REACH:
            text = gettext_noop(
                "The range for “%(name)s”, %(low)s to %(high)s, "
                "must reach the most likely value, %(likely)s."
            )
            raise AnswerError(Fault(text, name=name, low=low, high=high, likely=most_likely))
        return cls(mode, start, end, (most_likely, low, high))

    def suits(self, variable: Definition) -> bool:
        return variable.kind is Kind.RANKED

    def to_json(self) -> dict[str, Any]:
        return {"range": list(self.typed)} | self.limits.to_json()

    def cells(self, variable: Definition) -> list[tuple[str, ...]]:
        return [("", "", *map(repr, self.typed), *self.limits.cells(0))]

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
            text = gettext_noop("“%(name)s” is not a treatment, so it needs a figure.")
            raise AnswerError(Fault(text, name=variable.name))
        return value

    def suits(self, variable: Definition) -> bool:
        return variable.category is Category.TREATMENT

    def to_json(self) -> dict[str, Any]:
        return {"never": True}

    def cells(self, variable: Definition) -> list[tuple[str, ...]]:
        return [("", NEVER_OFFER, "", "", "", "", "")]


Value = Shares | Range | NeverOffer


@dataclass(frozen=True)
class RowAnswer:
    panellist: str
    question: Question
    value: Value
    round: int = 1  # An export relabels people in each round, so a person is a label in a round.
    discussed: bool = False  # They had seen the group's figures.
    # For a discussed answer, the independent ones to its question that the discussion replaced.
    replaced: tuple[Value, ...] = field(default=(), repr=False)
    group: str = ""  # The panellist's in that round, if it is large enough to be shown.


def read_value(variable: Definition, value: Any) -> Value:
    best = dict(value) if isinstance(value, dict) else {}
    best.pop(DISCUSSED, None)
    limits = best.pop("lowest", []), best.pop("highest", [])
    match list(best.items()), *limits:
        case [("shares", list(percents))], list(), list():
            return with_limits(variable, Shares.parse(variable, _numbers(percents)), *limits)
        case [("range", [most_likely, low, high])], list(), list():
            figures = _numbers([most_likely, low, high])
            return with_limits(variable, Range.parse(variable, *figures), *limits)
        case [("never", True)], [], []:
            return NeverOffer.parse(variable)
    text = gettext_noop(
        "An answer needs a share for each state, or a most likely value and a range."
    )
    raise AnswerError(Fault(text))


def with_limits(
    variable: Definition,
    best: Shares | Range,
    lowest: Sequence[float | None],
    highest: Sequence[float | None],
) -> Shares | Range:
    """Checks that each best figure lies between its limits, and they within the scale."""
    if not _numbers([end for end in (*lowest, *highest) if end is not None]):
        return best
    figures = best.typed[:1] if isinstance(best, Range) else best.typed
    if not len(lowest) == len(highest) == len(figures):
        raise AnswerError(Fault(gettext_noop("A figure is missing, or is not a number.")))
    scale = (variable.cut_points if isinstance(best, Range) else None) or (0, 100)
    for low, figure, high in zip(lowest, figures, highest, strict=True):
        ordered = [min(scale), low, figure, high, max(scale)]
        if (given := [round(each, 9) for each in ordered if each is not None]) != sorted(given):
            text = gettext_noop(
                "For “%(name)s”, the lowest, best and highest figures must be in that order, "
                "from %(min)s to %(max)s."
            )
            raise AnswerError(Fault(text, name=variable.name, min=min(scale), max=max(scale)))
    return replace(best, limits=Limits(tuple(lowest), tuple(highest)))


def latest_of(answers: Iterable[RowAnswer]) -> list[RowAnswer]:
    """Of answers in the order given, those that stand: each panellist's last to each question.

    Nobody can be followed between an export's rounds, so a discussion replaces a question's
    earlier answers as a whole.
    """
    by_question = defaultdict(list)
    for answer in {(a.question, a.panellist, a.discussed): a for a in answers}.values():
        by_question[answer.question].append(answer)
    return [answer for own in by_question.values() for answer in _standing(own)]


def _standing(answers: list[RowAnswer]) -> list[RowAnswer]:
    """A discussion replaces earlier answers, or later ones it, given at least half as many."""
    if not (discussed := [answer for answer in answers if answer.discussed]):
        return answers
    held_in = max(answer.round for answer in discussed)
    alone = [answer for answer in answers if not answer.discussed]
    earlier = tuple(sorted((a.value for a in alone if a.round < held_in), key=repr))
    later = [answer for answer in alone if answer.round > held_in]
    if 2 * len(discussed) < len(earlier) or 2 * len(later) >= len(discussed):
        return alone
    beside = [answer for answer in alone if answer.round == held_in]
    return beside + [replace(a, replaced=earlier or a.replaced) for a in discussed]


def figures_among(values: Iterable[Value]) -> list[Shares | Range]:
    return [value for value in values if not isinstance(value, NeverOffer)]


def _numbers(values: list[Any]) -> list[float]:
    if not all(type(value) in (int, float) and abs(value) < LARGEST for value in values):
        raise AnswerError(Fault(gettext_noop("A figure is missing, or is not a number.")))
    return values
