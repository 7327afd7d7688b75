"""Each published figure beside what the network implies, without the figures and with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from bnbuild.maths.fitting.known import SHARED_SD, PublishedFigure
from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.uncertainty import Uncertainty, table_draws
from probabilities.maths.distributions import BOUND

CONFLICT = 2.58  # Standard deviations, which chance passes 1 time in 100.
ROUNDING_SD = 0.05  # In log-odds, of a figure as papers print it.


@dataclass(frozen=True)
class Implied:
    """A probability and its 90% interval, which a very large network lacks."""

    probability: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Comparison:
    figure: PublishedFigure
    before: tuple[Implied, ...]  # One for each of the variable's states.
    after: tuple[Implied, ...]
    conflict: bool  # With the panel, or with other figures, by more than chance explains.


def compare_figures(
    figures: Sequence[PublishedFigure],
    before: tuple[Network, Uncertainty],
    after: tuple[Network, Uncertainty],
) -> tuple[Comparison, ...]:
    """In the order of `figures`."""
    both = zip(figures, _implied(figures, *before), _implied(figures, *after), strict=True)
    return tuple(
        Comparison(
            figure,
            old,
            new,
            _is_far(figure, old, variances + SHARED_SD**2) or _is_far(figure, new, 0 * variances),
        )
        for figure, (old, variances), (new, _) in both
    )


def far_figures(
    figures: Sequence[PublishedFigure], network: Network, uncertainty: Uncertainty
) -> list[bool]:
    """Whether each conflicts with a network that was built without it."""
    both = zip(figures, _implied(figures, network, uncertainty), strict=True)
    return [_is_far(figure, now, variances + SHARED_SD**2) for figure, (now, variances) in both]


def _implied(
    figures: Sequence[PublishedFigure], network: Network, uncertainty: Uncertainty
) -> Iterator[tuple[tuple[Implied, ...], FloatArray]]:
    """For each figure's states, with the variances of their log-odds."""
    engine, draws = Engine(network), table_draws(network, uncertainty)
    for figure in figures:
        name, case = figure.question.variable, encode(network, [dict(figure.question.given)])
        values = engine.posteriors(case, [name]).marginals[name]
        variances = np.zeros(values.size)
        if draws:
            drawn = engine.posteriors(case, [name], draws).marginals[name]
            values = np.vstack([values, np.quantile(drawn, ENDS, axis=0)])
            variances = logit(drawn.clip(1e-12, 1 - 1e-12)).var(axis=0)
        yield tuple(Implied(*state) for state in values.T.tolist()), variances


def _is_far(figure: PublishedFigure, implied: Sequence[Implied], variances: FloatArray) -> bool:
    """Whether any stated share is far from `implied`, allowing for the figure's own sampling."""
    for state, share in figure.stated.items():
        chance, variance = implied[state].probability, variances[state] + ROUNDING_SD**2
        if figure.n:
            counts = figure.n * np.array([share, 1 - share]) + 0.5
            if abs(share - chance) * figure.n < 1:
                continue  # No other count of patients would be much nearer.
            share, variance = counts[0] / counts.sum(), variance + (1 / counts).sum()
        published, ours = logit(np.clip([share, chance], BOUND / 2, 1 - BOUND / 2))
        if abs(published - ours) > CONFLICT * np.sqrt(variance):
            return True
    return False
