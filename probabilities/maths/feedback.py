"""One person's answer beside the fitted figures for its question."""

from collections.abc import Sequence
from dataclasses import dataclass

from probabilities.maths.answers import Range, Shares
from probabilities.maths.axis import log_odds
from probabilities.maths.distributions import BOUND
from probabilities.maths.values import shown_states
from variables.maths.definitions import Definition

TAIL = 5.0  # A range says nothing of shares under this percentage, or as near to 100.


@dataclass(frozen=True)
class FittedShare:
    """Percentages: the model's figure for one state, and the ends of its 90% interval."""

    of: str
    fitted: float
    low: float | None = None  # A network too large to draw from gives no interval.
    high: float | None = None


def own_shares(variable: Definition, value: Shares | Range) -> list[float]:
    """The percentage that the answer gives to each state that is shown."""
    shares = value.as_shares(len(variable.states)).proportions
    return [100 * shares[state] for state in shown_states(variable)]


def nearest_meant(own: float, other: float) -> float:
    """A bare 0 or 100 is a bound, so it agrees with any figure beyond that bound."""
    if own == 0:
        return min(other, 100 * BOUND)
    return max(other, 100 - 100 * BOUND) if own == 100 else own


def difference(own: Sequence[float], others: Sequence[float], is_range: bool) -> float:
    """In log-odds, for the state in which it is largest."""
    least = TAIL if is_range else 0

    def place(percent: float) -> float:
        return log_odds(min(max(percent, least), 100 - least))

    pairs = zip(own, others, strict=True)
    return max(abs(place(nearest_meant(mine, other)) - place(other)) for mine, other in pairs)
