"""One question's answers beside the fitted row, ready to plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit, softmax

from bnbuild.maths.network import FloatArray, Node
from elicitation.maths.groups import SMALLEST_GROUP
from probabilities.maths.answers import Range, figures_among, read_value
from probabilities.maths.distributions import SMALLEST, fill_bounds
from probabilities.maths.values import shown_states
from variables.maths.definitions import Definition


@dataclass(frozen=True)
class Strip:
    state: str
    fitted: float  # Out of 100.
    mean: float | None = None  # Out of 100: the plain mean of the log-odds, outliers included.
    dots: tuple[tuple[float, bool], ...] = ()  # Sorted: each answer, and whether it is an outlier.


@dataclass(frozen=True)
class AnswerPlot:
    given: Mapping[str, str]
    answers: int
    strips: tuple[Strip, ...]
    outliers: int | None = None  # These two are None where too few answered to say.
    never_offer: int | None = None


def answer_plot(
    variable: Definition,
    node: Node,
    given: Mapping[str, str],
    fitted: FloatArray,
    stored: Sequence[Any],
    outliers: int,
    follows_panel: bool = True,
) -> AnswerPlot:
    """The answers marked as `outliers` are those furthest from the fitted row.

    A published or corrected row does not follow the panel, so their median stands in for it.
    """
    values = [read_value(variable, value) for value in stored]
    figures = figures_among(values)
    lines = {state: 100 * float(fitted[state]) for state in shown_states(variable)}
    if len(figures) < SMALLEST_GROUP:
        return AnswerPlot(
            given, len(values), tuple(Strip(node.states[s], at) for s, at in lines.items())
        )
    shares = np.array(sorted(figure.as_shares(len(node.states)).proportions for figure in figures))
    filled = fill_bounds(shares).clip(SMALLEST, 1 - SMALLEST)
    mean = 100 * softmax(np.log(filled).mean(axis=0))
    centre = fitted if follows_panel else np.median(filled, axis=0)
    distances = _distances(filled, centre, any(isinstance(f, Range) for f in figures))
    furthest = set(np.argsort(-distances, kind="stable")[:outliers].tolist())
    strips = tuple(
        Strip(
            node.states[state],
            at,
            float(mean[state]),
            tuple(sorted((100 * float(s), n in furthest) for n, s in enumerate(shares[:, state]))),
        )
        for state, at in lines.items()
    )
    return AnswerPlot(given, len(values), strips, outliers, len(values) - len(figures))


def _distances(shares: FloatArray, centre: FloatArray, has_ranges: bool) -> FloatArray:
    """In the log-odds of the furthest state. Nobody judged a range's tails, so its place counts."""
    if has_ranges:
        return np.abs((shares - centre) @ np.arange(len(centre)))
    return np.abs(logit(shares) - logit(centre.clip(SMALLEST, 1 - SMALLEST))).max(axis=1)
