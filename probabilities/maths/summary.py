"""One question's answers: their outliers, and a summary that points at nobody."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import percentile
from probabilities.maths.answers import Range, Shares, Value, figures_among, read_value
from probabilities.maths.distributions import fill_bounds
from probabilities.maths.values import shown_states, unit_of
from variables.maths.definitions import Definition

EXACT = 1e-9  # An answer that is on the fence on paper is inside it.
MOST_LIKELY = "most likely"


@dataclass(frozen=True)
class Screening:
    dropped: tuple[bool, ...]  # One per answer, in the order given.
    camp: bool


@dataclass(frozen=True)
class Noise:
    """The interquartile range that a study's answers to one question usually have."""

    log_odds: float = 0.0
    points: float = 0.0
    freedom: int = 0  # Answers in shares beyond the first to each question.


NO_NOISE = Noise()


def study_noise(questions: Iterable[Sequence[Value]]) -> Noise:
    """For normal noise, that range is √2 times the median gap between two answers."""
    odds, places, freedom = [np.empty(0)], [np.empty(0)], 0
    for values in questions:
        # Bare zeros that agree say nothing of noise.
        shares = [v.proportions for v in values if isinstance(v, Shares) and max(v.proportions) < 1]
        modes = [[value.most_likely] for value in values if isinstance(value, Range)]
        if len(shares) > 1:
            given = np.any(shares, axis=0)
            odds.append(_gaps(logit(fill_bounds(np.array(shares)))[:, given]))
            freedom += len(shares) - 1
        if len(modes) > 1:
            places.append(_gaps(np.array(modes)))
    medians = (np.median(g) if g.size else 0 for g in map(np.concatenate, (odds, places)))
    log_odds, points = (float(np.sqrt(2) * median) for median in medians)
    return Noise(log_odds, points, freedom)


def _gaps(answers: NDArray[np.float64]) -> NDArray[np.float64]:
    first, second = np.triu_indices(len(answers), 1)
    return np.abs(answers[first] - answers[second]).ravel()


def screen(
    values: Sequence[Shares | Range], settings: MethodSettings, noise: Noise = NO_NOISE
) -> Screening:
    """Shares are judged on each state's log-odds, and ranges on the most likely value.

    Where a question has both, every answer is judged by its place on the scale.
    """
    if len(values) < settings.outlier_min_answers:
        return Screening((False,) * len(values), camp=False)
    shares = [value.proportions for value in values if isinstance(value, Shares)]
    if len(shares) == len(values):
        columns = logit(fill_bounds(np.array(shares))).T
        floor, usual = settings.outlier_floor_log_odds, noise.log_odds
    else:
        columns = np.array([[value.place for value in values]])
        floor, usual = settings.outlier_floor_points, noise.points
    verdicts = [_screen_column(column, floor, usual, settings.outlier_fence) for column in columns]
    dropped = np.any([outside for outside, _ in verdicts], axis=0)
    if dropped.all():  # Possible with many states or a narrow fence: no majority is left to trust.
        return Screening((False,) * len(values), camp=True)
    return Screening(tuple(dropped.tolist()), camp=any(camp for _, camp in verdicts))


def _screen_column(
    column: NDArray[np.float64], floor: float, usual: float, fence: float
) -> tuple[NDArray[np.bool_], bool]:
    p25, p75 = np.percentile(column, [25, 75])
    spread = max(p75 - p25, floor)
    outside = np.maximum(p25 - column, column - p75) > fence * max(spread, usual) + EXACT
    camp_size = max(2, -(-len(column) // 4))
    close = np.abs(column[:, None] - column) <= max(spread, 2 * floor) + EXACT
    apart = outside | _beyond_a_gap(column, camp_size, floor)
    camp = apart & ((close & apart).sum(axis=1) >= camp_size)
    return outside & ~(close & camp).any(axis=1), bool(camp.any())


def _beyond_a_gap(column: NDArray[np.float64], size: int, floor: float) -> NDArray[np.bool_]:
    """A large camp drags a quartile with it and so stays inside the fence, but leaves a gap."""
    ordered = np.sort(column)
    for split in range(size, len(column) - size + 1):
        low, high = ordered[:split], ordered[split:]
        if high[0] - low[-1] > max(3 * floor, min(np.ptp(low), np.ptp(high))):
            return column <= low[-1] if len(low) < len(high) else column >= high[0]
    return np.zeros(len(column), dtype=bool)


@dataclass(frozen=True)
class AnswerSpread:
    of: str
    p10: float
    median: float
    p90: float
    unit: str | None  # None for a percentage of patients.


def rounded_share(percent: float) -> float:
    """To whole patients in 100 or, where that would be none or all, to two figures of "1 in N"."""
    if percent > 99:
        return 100 - rounded_share(100 - percent)
    return 100 / float(f"{100 / percent:.2g}") if 0 < percent < 1 else round(percent)


@dataclass(frozen=True)
class Summary:
    answers: int
    never_offer: int | None  # None where too few answered to say.
    outliers: int
    camps: bool
    spreads: tuple[AnswerSpread, ...]


def summarise(
    variable: Definition,
    stored: Sequence[Any],
    settings: MethodSettings,
    smallest_group: int,
    noise: Noise,
) -> Summary:
    """The spreads include the outliers, so that the panel sees all that was said."""
    values = [read_value(variable, value) for value in stored]
    figures = figures_among(values)
    screening = screen(figures, settings, noise)
    return Summary(
        answers=len(values),
        never_offer=len(values) - len(figures) if len(values) >= smallest_group else None,
        outliers=sum(screening.dropped),
        camps=screening.camp,
        spreads=_spreads(variable, values) if len(figures) >= smallest_group else (),
    )


def _spreads(variable: Definition, values: Sequence[Value]) -> tuple[AnswerSpread, ...]:
    return tuple(_spread(of, column, unit) for of, unit, column in figure_columns(variable, values))


def figure_columns(
    variable: Definition, values: Sequence[Value]
) -> list[tuple[str, str | None, list[float]]]:
    """What each column is of, its unit as in `AnswerSpread`, and each answer's figure in it."""
    figures = figures_among(values)
    if all(isinstance(value, Range) for value in values):
        return [(MOST_LIKELY, unit_of(variable), [figure.typed[0] for figure in figures])]
    shares = [figure.as_shares(len(variable.states)) for figure in figures]
    return [
        (name, None, [round(100 * answer.proportions[state], 4) for answer in shares])
        for state, name in shown_states(variable).items()
    ]


def _spread(of: str, values: Sequence[float], unit: str | None) -> AnswerSpread:
    p10, median, p90 = (float(percentile(values, percent)) for percent in (10, 50, 90))
    return AnswerSpread(of, p10, median, p90, unit)
