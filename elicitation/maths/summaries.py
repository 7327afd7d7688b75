"""Summaries that the stages share: quorum, exact percentiles, and counts that hide small groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Protocol, TypeVar

Number = int | float | Fraction
OTHERS = "Others, pooled"


class _Answer(Protocol):
    @property
    def round(self) -> int: ...
    @property
    def panellist(self) -> str: ...


A = TypeVar("A", bound=_Answer)


def has_quorum(answers: int, quorum: int, panel_size: int) -> bool:
    """A panel smaller than the quorum needs an answer from everyone."""
    return answers >= max(1, min(quorum, panel_size))


def by_round(answers: Iterable[A]) -> list[list[A]]:
    """Each round's answers, earliest round first."""
    rounds: dict[int, list[A]] = defaultdict(list)
    for answer in answers:
        rounds[answer.round].append(answer)
    return [rounds[number] for number in sorted(rounds)]


def largest_turnout(rounds: Iterable[Iterable[_Answer]]) -> int:
    """The panel's size as files show it. Exports relabel people, so rounds cannot be pooled."""
    return max((len({answer.panellist for answer in answers}) for answers in rounds), default=0)


def exact(value: Number) -> Fraction:
    """A float is taken as the decimal that was typed, so that an IPR of 1 on paper is 1."""
    if isinstance(value, Fraction):
        return value
    return Fraction(str(value)) if isinstance(value, float) else Fraction(value)


def percentile(values: Iterable[Number], percent: Number) -> Fraction:
    """Linear interpolation between order statistics (Hyndman and Fan's type 7)."""
    return _of_sorted(sorted(values), percent)


def median_and_ipr(values: Iterable[Number]) -> tuple[Fraction, Fraction]:
    """The median, and P90 − P10."""
    ordered = sorted(values, key=float)  # Fractions are slow to compare.
    return _of_sorted(ordered, 50), _of_sorted(ordered, 90) - _of_sorted(ordered, 10)


def _of_sorted(ordered: Sequence[Number], percent: Number) -> Fraction:
    below, part = _position(len(ordered), percent)
    low = exact(ordered[below])
    return low + part * (exact(ordered[below + 1]) - low) if part else low


@lru_cache(maxsize=1024)
def _position(count: int, percent: Number) -> tuple[int, Fraction]:
    return divmod((count - 1) * exact(percent) / 100, 1)


def pooled_counts(labels: Iterable[str], smallest: int) -> list[tuple[str, int]]:
    """Small groups are pooled. So is the next smallest, where subtraction would leave too few."""
    groups = sorted(Counter(labels).items(), key=lambda pair: (-pair[1], pair[0]))
    pooled = 0
    while groups and (groups[-1][1] < smallest or 0 < pooled < smallest):
        pooled += groups.pop()[1]
    return groups + [(OTHERS, pooled)] * bool(pooled) if groups else []
