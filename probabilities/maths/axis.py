"""A scale of log-odds, on which 1 in 1,000 and 1 in 100 lie as far apart as 10 and 50 in 100."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

# Percentages. Each has about ten times the odds of the one before.
TICKS = (0.001, 0.01, 0.1, 1, 10, 50, 90, 99, 99.9, 99.99, 99.999)
LEAST_REACH = 2  # Ticks on each side of the middle, so that most axes have one length.


def log_odds(percent: float) -> float:
    """A figure beyond the last tick is taken to be on it."""
    percent = min(max(percent, TICKS[0]), TICKS[-1])
    return math.log(percent / (100 - percent))


@dataclass(frozen=True)
class Axis:
    ticks: tuple[float, ...]  # An odd number of them, so that one is in the middle.

    @classmethod
    def covering(cls, percents: Iterable[float]) -> Self:
        """The shortest that holds every figure, and of those the nearest to 50 in 100."""
        figures, half = list(map(log_odds, percents)), len(TICKS) // 2
        candidates = (
            TICKS[middle - reach : middle + reach + 1]
            for reach in range(LEAST_REACH, half + 1)
            for middle in sorted(range(reach, len(TICKS) - reach), key=lambda i: abs(i - half))
        )
        return next(
            cls(ticks)
            for ticks in candidates
            if all(log_odds(ticks[0]) <= figure <= log_odds(ticks[-1]) for figure in figures)
        )

    @property
    def labelled(self) -> tuple[float, float, float]:
        return self.ticks[0], self.ticks[len(self.ticks) // 2], self.ticks[-1]

    def place(self, percent: float) -> float:
        """From 0 at the left end to 100 at the right."""
        start, end = log_odds(self.ticks[0]), log_odds(self.ticks[-1])
        return min(max(100 * (log_odds(percent) - start) / (end - start), 0), 100)
