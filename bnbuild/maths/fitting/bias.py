"""The bias that a whole panel shares, from figures whose true values are published."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bnbuild.maths.fitting.implied import Implications, Tables, spans
from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.maths.fitting.scale import away_from_normal, contrasts, points_of, shares_of
from bnbuild.maths.network import FloatArray
from bnbuild.maths.uncertainty import TableErrors
from structure.maths.graph import Structure
from variables.maths.definitions import Category

LEAST_FIGURES = 5
RAREST = 1e-4
FEWEST = 3  # Patients in a state. With fewer, a sample says too little of its log-odds.
PRIOR_SDS = np.array([0.2, 0.3, 0.8])  # Of the slope, the lift and the further lift of targets.
QUESTION_SD = 0.25  # Of an error that everyone asked one question shares.


class PublishedPair(NamedTuple):
    """One figure's lines in the regression: gap = terms @ (slope − 1, lift, target_lift)."""

    gap: FloatArray  # The panel's point less the published one.
    terms: FloatArray
    variance: float  # Of the panel's point and the published one together.


@dataclass(frozen=True)
class Bias:
    """In log-odds, panel = slope × truth + lift away from normal (+ target_lift, for a target)."""

    figures: int
    slope: float
    lift: float
    target_lift: float


@dataclass(frozen=True, eq=False)
class BiasEstimate:
    bias: Bias
    covariance: FloatArray = field(repr=False)


def compared(
    figure: PublishedFigure, panel: FloatArray, normal: int, variance: float, is_target: bool
) -> PublishedPair | None:
    """A published row and the panel's shares for it."""
    if len(states := _common(figure)) < 2:
        return None
    away, published = (states != normal) @ contrasts(len(states)), points_of(figure.shares[states])
    gap, variance = points_of(panel[states]) - published, variance + _sampling(figure, states)
    return PublishedPair(gap, terms(published, away, is_target), variance)


def compared_with_tables(
    structure: Structure,
    tables: Tables,
    errors: Mapping[str, TableErrors],
    figures: Sequence[PublishedFigure],
    bias: Bias | None,
) -> Iterator[PublishedPair]:
    """Figures that are no rows, and what the panel's tables imply. That is not linear in the bias,
    so it is made linear where `bias` has been taken out. A table with no `errors` is kept."""
    slope, *lifts = (bias.slope, bias.lift, bias.target_lift) if bias else (1.0, 0.0, 0.0)
    implied = Implications(structure, tables, figures)
    corrected, moves = {name: tables[name] for name in implied.names}, {}
    for name in sorted(errors.keys() & corrected.keys()):
        variable, points = structure[name], points_of(tables[name])
        away = away_from_normal(len(variable.states), variable.normal)
        is_target = variable.category is Category.JUDGEMENT
        points = (points - terms(points, away, is_target)[..., 1:] @ lifts) / slope
        corrected[name] = shares_of(points)
        moves[name] = contrasts(len(variable.states)) / 2 @ terms(points, away, is_target)
    chances, slopes = implied.chances(corrected), implied.slopes(corrected)
    cells = dict(zip(corrected, spans(table.size for table in corrected.values()), strict=True))
    for figure, lines in zip(figures, implied.lines, strict=True):
        if len(states := _common(figure)) < 2 or not (panel := chances[lines][states]).all():
            continue
        by_cell = contrasts(len(states)).T @ (slopes[lines][states] / panel[:, None])
        design, variance = np.zeros((len(by_cell), 3)), _sampling(figure, states)
        for name, move in moves.items():
            own, loadings = by_cell[:, cells[name]], errors[name].loadings[name]
            design += own @ move.reshape(-1, 3)
            doubts = (
                own @ loadings.reshape(own.shape[1], -1),
                own * errors[name].own.repeat(loadings.shape[1]),
            )
            variance += sum((each**2).sum() for each in doubts) / len(own)
        if np.abs(design).max() > 1e-9:
            left = points_of(panel) - points_of(figure.shares[states])
            yield PublishedPair(slope * left + design @ [slope - 1, *lifts], design, variance)


def _common(figure: PublishedFigure) -> np.ndarray:
    """Which of its shares are large enough for people to judge, and for its sample to measure."""
    return np.flatnonzero(figure.shares >= max(RAREST, FEWEST / figure.n if figure.n else 0))


def _sampling(figure: PublishedFigure, states: np.ndarray) -> float:
    """The variance of the figure's point. For two states with counts a and b, it is 1/a + 1/b."""
    return 2 * float(np.mean(1 / (figure.n * figure.shares[states]))) if figure.n else 0.0


def terms(points: FloatArray, away: FloatArray, is_target: bool) -> FloatArray:
    """How a panel's rows move with the slope, the lift and the targets' lift, on a last axis."""
    return np.stack(np.broadcast_arrays(points, away, away * is_target), axis=-1)


def estimate_bias(comparisons: Sequence[PublishedPair]) -> BiasEstimate | None:
    """A ridge regression of the panel's figures on the published ones."""
    if len(comparisons) < LEAST_FIGURES:
        return None
    precision, pull = np.diag(PRIOR_SDS**-2), np.zeros(3)
    for each in comparisons:
        weighted = each.terms.T / (each.variance + QUESTION_SD**2)
        precision += weighted @ each.terms
        pull += weighted @ each.gap
    covariance = np.linalg.inv(precision)
    slope, lift, target_lift = (covariance @ pull).tolist()
    bias = Bias(len(comparisons), max(1 + slope, 0.3), lift, target_lift)
    return BiasEstimate(bias, covariance)
