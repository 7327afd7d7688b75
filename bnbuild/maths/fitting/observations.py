"""One variable's answers as arrays, after the protocol's outlier rule."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bnbuild.maths.fitting.design import IntArray, Row, row_of
from bnbuild.maths.fitting.scale import points_of
from bnbuild.maths.network import FloatArray
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import NeverOffer, Question, Range, RowAnswer, Shares
from probabilities.maths.distributions import BOUND, binned_normal, sd_from_width
from probabilities.maths.summary import Noise, screen, study_noise
from structure.maths.graph import Structure

RANGE_NOISE = 10.0  # Points of a most likely value that count as 1 in log-odds.
MAD_OF_NORMAL = 0.6745
DISCUSSED_CORRELATION = 0.5  # Between the errors of people who have seen one another's figures.


@dataclass(frozen=True)
class RowCounts:
    figures: int
    never_offer: int
    dropped: int
    camp: bool


@dataclass(frozen=True, eq=False)
class Observations:
    tallies: dict[Row, RowCounts]  # Of every row that was answered.
    rows: list[Row]  # Those with a figure. The arrays below have an entry for each answer.
    row: IntArray  # A place in `rows`, in ascending order.
    person: IntArray
    shares: FloatArray  # A bare 0 holds the most that it can mean.
    is_bound: np.ndarray  # Answers by states.
    normals: FloatArray  # A range's centre and standard deviation; for shares, their own.
    noise_ratio: FloatArray  # Against the same person's answer in shares.
    flat: float  # The flat share in each row, where some answers are ranges.
    is_discussed: np.ndarray
    worth: FloatArray  # As a share of an independent answer.
    least_variance: FloatArray  # Of its row's value: what a discussion began with, or 0.
    least_noise: FloatArray  # Of its own variance: that among its row's discussed answers, or 0.


class Panel(NamedTuple):
    observations: dict[str, Observations]  # By variable.
    labels: list[str]  # Of each person, by their place.
    noise: Noise
    replaced_noise: Noise  # Among the answers that a discussion replaced.
    independent: int  # How many people answered without seeing the others' figures.

    @property
    def size(self) -> int:
        return len(self.labels)


def gather(structure: Structure, answers: Iterable[RowAnswer], settings: MethodSettings) -> Panel:
    """No order or label of the answers matters."""
    by_person, replaced = defaultdict(list), {}
    for answer in answers:
        by_person[answer.round, answer.panellist].append(
            (answer.question, answer.value, answer.discussed)
        )
        if answer.discussed:
            replaced[answer.question] = answer.replaced
    people = sorted(by_person, key=lambda person: sorted(map(repr, by_person[person])))
    by_question: dict[Question, list] = defaultdict(list)
    discussers: dict[Question, set[int]] = defaultdict(set)
    independent = set()
    for place, person in enumerate(people):
        for question, value, discussed in by_person[person]:
            by_question[question].append((place, value))
            if discussed:
                discussers[question].add(place)
            else:
                independent.add(place)
    noise = study_noise(
        [*replaced.get(question, ()), *(v for who, v in own if who not in discussers[question])]
        for question, own in by_question.items()
    )
    by_variable: dict[str, dict[Row, list]] = {name: {} for name in structure.order}
    for question, answered in by_question.items():
        by_variable[question.variable][row_of(structure, question)] = answered
    screened = {
        name: _screened(len(structure[name].states), own, settings, noise)
        for name, own in by_variable.items()
    }
    for question, earlier in replaced.items():
        row, seen = row_of(structure, question), screened[question.variable]
        before = _screened(seen.shares.shape[1], {row: [*enumerate(earlier)]}, settings, noise)
        _discount(seen, row, discussers[question], before)
    labels, count = [label for _, label in people], max(map(len, [independent, *replaced.values()]))
    return Panel(screened, labels, noise, study_noise(replaced.values()), count)


def _discount(seen: Observations, row: Row, discussers: set[int], before: Observations) -> None:
    """A discussion may move a row, but knows it no better than the answers that it began with."""
    if row not in seen.rows:
        return
    own = (seen.row == seen.rows.index(row)) & np.isin(seen.person, list(discussers))
    if count := own.sum():
        earlier = len(before.row)
        effective = max(count / (1 + (count - 1) * DISCUSSED_CORRELATION), earlier)
        seen.is_discussed[own], seen.worth[own] = True, min(effective / count, 1)
        # The study's noise is learnt elsewhere. Where it is less, these would all look like slips.
        seen.least_noise[own] = _usual_variance(points_of(seen.shares[own]))
        if earlier > 1:
            seen.least_variance[own] = points_of(before.shares).var(axis=0, ddof=1).mean() / earlier


def _usual_variance(points: FloatArray) -> float:
    """From the median absolute deviation, so that one slip does not count."""
    deviations = np.abs(points - np.median(points, axis=0))
    return float(np.mean((np.median(deviations, axis=0) / MAD_OF_NORMAL) ** 2))


def without_rows(seen: Observations, rows: Iterable[Row]) -> Observations:
    left = sorted(set(seen.rows).difference(rows))
    places = np.array([left.index(row) if row in left else -1 for row in seen.rows], dtype=int)
    kept = places[seen.row] >= 0
    arrays = (
        "person",
        "shares",
        "is_bound",
        "normals",
        "noise_ratio",
        "is_discussed",
        "worth",
        "least_variance",
        "least_noise",
    )
    changes = {name: getattr(seen, name)[kept] for name in arrays}
    return replace(seen, rows=left, row=places[seen.row][kept], **changes)


def _screened(
    states: int, by_row: Mapping[Row, list], settings: MethodSettings, noise: Noise
) -> Observations:
    tallies, kept = {}, {}
    for row, answered in sorted(by_row.items()):
        figures = [each for each in answered if not isinstance(each[1], NeverOffer)]
        verdict = screen([value for _, value in figures], settings, noise)
        never = len(answered) - len(figures)
        tallies[row] = RowCounts(len(figures), never, sum(verdict.dropped), verdict.camp)
        if figures:
            kept[row] = [f for f, out in zip(figures, verdict.dropped, strict=True) if not out]
    figures = [figure for own in kept.values() for figure in own]
    is_range = np.array([isinstance(value, Range) for _, value in figures], dtype=bool)
    flat = settings.flat_percent / 100 if is_range.any() else 0.0
    shares, normals, ratio = _as_shares(states, figures, is_range, flat)
    row_ = np.repeat(np.arange(len(kept)), [len(own) for own in kept.values()]).astype(int)
    person, is_bound = np.array([who for who, _ in figures], dtype=int), shares == 0
    if is_bound.any():
        shares = np.where(is_bound, _ceiling(shares, row_), shares)
    alone = np.zeros(len(person), dtype=bool), np.ones(len(person)), *np.zeros((2, len(person)))
    return Observations(
        tallies, list(kept), row_, person, shares, is_bound, normals, ratio, flat, *alone
    )


def _as_shares(
    states: int, figures: Sequence[tuple[int, Shares | Range]], is_range: np.ndarray, flat: float
) -> tuple[FloatArray, FloatArray, FloatArray]:
    shares, ratio = np.zeros((len(figures), states)), np.ones(len(figures))
    given = [value.proportions for _, value in figures if isinstance(value, Shares)]
    shares[~is_range] = np.reshape(given, (-1, states))
    middles = (np.arange(states) + 0.5) * 100 / states
    means = shares @ middles
    normals = np.column_stack([means, np.sqrt(np.maximum(shares @ middles**2 - means**2, 25))])
    if is_range.any():
        ranges = [value for _, value in figures if isinstance(value, Range)]
        mode, low, high = np.array([(r.most_likely, r.low, r.high) for r in ranges]).T
        sd = sd_from_width(mode, high - low)
        shifts = RANGE_NOISE * np.arange(-1, 2)[:, None]
        below, at, above = (1 - flat) * binned_normal(mode + shifts, sd, states) + flat / states
        moved = np.sqrt(np.mean((points_of(above) - points_of(below)) ** 2)) / 2
        shares[is_range], ratio[is_range] = np.maximum(at, 1e-12), max(moved, 1)
        normals[is_range] = np.column_stack([mode, sd])
    return shares, normals, ratio


def _ceiling(shares: FloatArray, row: IntArray) -> FloatArray:
    """For each state, what a bare 0 can be at most without making a small figure look large."""
    ceiling = np.full(shares.shape[1], BOUND / 2)
    for place, state in {(row[i], s) for i, s in np.argwhere((shares > 0) & (shares < BOUND / 2))}:
        figures = shares[row == place, state]
        ceiling[state] = min(ceiling[state], np.median(figures[figures > 0]))
    return ceiling
