"""The network beside the validators: differences in points out of 100, and rank agreement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import correlation, fmean

import numpy as np

from elicitation.maths.summaries import exact, percentile
from validation.maths.targets import Target
from variables.maths.definitions import Category

FEWEST_PAIRS = 5
FEWEST_EACH = 2
PLACES = 9  # Inference leaves noise in the last digits, which must not decide a boundary.
LEAST_DISAGREEMENT = 5
PRESENT_ABOVE = 50


@dataclass(frozen=True)
class Roc:
    present: int
    absent: int
    area: float | None
    curve: tuple[tuple[float, float], ...]  # False and true positive rates, from (0, 0) to (1, 1).


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Spearman's: ties share their mean rank. A side whose figures are all alike has no order."""
    if len(first) < FEWEST_PAIRS or len(set(first)) == 1 or len(set(second)) == 1:
        return None
    return correlation(_doubled_ranks(first), _doubled_ranks(second))


def roc(scores: Sequence[float], is_present: Sequence[bool], fewest: int = FEWEST_EACH) -> Roc:
    """The ROC curve and the area under it. Ties count half."""
    values, truth = np.array(scores, dtype=float), np.array(is_present, dtype=bool)
    absent, present = np.sort(values[~truth]), np.sort(values[truth])
    if min(len(present), len(absent)) < fewest:
        return Roc(len(present), len(absent), None, ())
    cutoffs = np.append(np.inf, np.unique(values)[::-1])
    false, true = (1 - np.searchsorted(side, cutoffs) / len(side) for side in (absent, present))
    area = float(np.diff(false) @ (true[1:] + true[:-1]) / 2)
    curve = tuple(zip(false.tolist(), true.tolist(), strict=True))
    return Roc(len(present), len(absent), area, curve)


def _doubled_ranks(values: Sequence[float]) -> list[int]:
    ordered = np.sort(values)
    below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
    return list(map(int, below + up_to))


@dataclass(frozen=True)
class ValidatorSummary:
    median: float
    p10: float
    p90: float
    ipr: float
    difference: float  # The network's figure less the median.
    within: bool


@dataclass(frozen=True)
class StateComparison:
    state: str
    network: float
    validators: ValidatorSummary | None  # None when too few gave a figure.


@dataclass(frozen=True)
class VariableComparison:
    """One variable in one scenario."""

    variable: str
    category: str
    answers: int
    rows: tuple[StateComparison, ...]
    network_present: float
    validators_present: float | None


@dataclass(frozen=True)
class Leaders:
    network: tuple[str, ...]  # More than one when they tie.
    validators: tuple[str, ...]
    agree: bool


@dataclass(frozen=True)
class Overall:
    compared: int
    within: int
    mean_difference: float | None
    passed: bool | None
    factors: tuple[int, int]  # Scenarios that agree on the leader, and those that have one.
    treatments: tuple[int, int]
    rank_correlation: float | None
    roc: Roc


def compare(
    target: Target, posterior: Mapping[str, float], answers: Sequence[Sequence[float]], fewest: int
) -> VariableComparison:
    """`posterior` is a probability by state; each answer is a percentage per state asked."""
    given = [dict(zip(target.states, _rescaled(answer), strict=True)) for answer in answers]
    network = {state: _points(posterior, [state]) for state in target.states}
    enough = len(given) >= fewest
    rows = tuple(
        StateComparison(
            state, figure, _summarise(figure, [g[state] for g in given]) if enough else None
        )
        for state, figure in network.items()
    )
    # Of two states, the one that was not asked has the rest.
    present = [sum(g.get(state, 100 - sum(g.values())) for state in target.present) for g in given]
    return VariableComparison(
        variable=target.name,
        category=target.category,
        answers=len(given),
        rows=rows,
        network_present=_points(posterior, target.present),
        validators_present=float(percentile(present, 50)) if enough else None,
    )


def recompared(
    comparison: VariableComparison, target: Target, posterior: Mapping[str, float]
) -> VariableComparison:
    """The same validators' figures beside another network's posterior."""
    rows = []
    for row in comparison.rows:
        network, old = _points(posterior, [row.state]), row.validators
        figures = old and _summary_of(network, exact(old.p10), exact(old.median), exact(old.p90))
        rows.append(StateComparison(row.state, network, figures))
    return replace(comparison, rows=tuple(rows), network_present=_points(posterior, target.present))


def disagreement(comparison: VariableComparison) -> StateComparison | None:
    """The state furthest from the median, of those well outside the validators' range."""
    gaps = {
        row: abs(row.validators.difference)
        for row in comparison.rows
        if row.validators and not row.validators.within
    }
    worst = max(gaps, key=gaps.__getitem__, default=None)
    return worst if worst and gaps[worst] >= LEAST_DISAGREEMENT else None


def leaders(comparisons: Sequence[VariableComparison], category: Category) -> Leaders | None:
    """Among those that both sides gave a figure for, if there are two to choose from."""
    pairs = _candidates(comparisons, category)
    if len(pairs) < 2:
        return None
    network, validators = (
        _highest({n: pair[side] for n, pair in pairs.items()}) for side in (0, 1)
    )
    return Leaders(network, validators, set(network) <= set(validators))


def overall(scenarios: Sequence[Sequence[VariableComparison]], pass_mark: float) -> Overall:
    rows = [row for each in scenarios for c in each for row in c.rows if row.validators]
    factors = [p for each in scenarios for p in _candidates(each, Category.JUDGEMENT).values()]
    figures = [row.validators for row in rows if row.validators]
    mean = round(fmean(abs(f.difference) for f in figures), PLACES) if figures else None
    return Overall(
        compared=len(figures),
        within=sum(f.within for f in figures),
        mean_difference=mean,
        passed=None if mean is None else mean <= pass_mark,
        factors=_agreement(scenarios, Category.JUDGEMENT),
        treatments=_agreement(scenarios, Category.TREATMENT),
        rank_correlation=rank_correlation([r.network for r in rows], [f.median for f in figures]),
        roc=roc([ours for ours, _ in factors], [theirs > PRESENT_ABOVE for _, theirs in factors]),
    )


def _candidates(
    comparisons: Sequence[VariableComparison], category: Category
) -> dict[str, tuple[float, float]]:
    """The network's figure and the validators'. A lone factor's states are rival diagnoses."""
    judged = [c for c in comparisons if c.category == category]
    if category is Category.JUDGEMENT and len(judged) == 1 and len(rows := judged[0].rows) > 2:
        return {row.state: (row.network, row.validators.median) for row in rows if row.validators}
    return {
        c.variable: (c.network_present, c.validators_present)
        for c in judged
        if c.validators_present is not None
    }


def _points(posterior: Mapping[str, float], states: Sequence[str]) -> float:
    return round(100 * sum(posterior[state] for state in states), PLACES)


def _rescaled(answer: Sequence[float]) -> list[Fraction]:
    shares = [exact(percent) for percent in answer]
    return shares if len(shares) == 1 else [100 * share / sum(shares) for share in shares]


def _summarise(network: float, given: Sequence[Fraction]) -> ValidatorSummary:
    return _summary_of(network, *(percentile(given, percent) for percent in (10, 50, 90)))


def _summary_of(
    network: float, low: Fraction, median: Fraction, high: Fraction
) -> ValidatorSummary:
    return ValidatorSummary(
        median=float(median),
        p10=float(low),
        p90=float(high),
        ipr=float(high - low),
        difference=float(exact(network) - median),
        within=round(low, PLACES) <= exact(network) <= round(high, PLACES),
    )


def _highest(figures: Mapping[str, float]) -> tuple[str, ...]:
    return tuple(sorted(name for name in figures if figures[name] == max(figures.values())))


def _agreement(
    scenarios: Sequence[Sequence[VariableComparison]], category: Category
) -> tuple[int, int]:
    found = [pair for scenario in scenarios if (pair := leaders(scenario, category))]
    return sum(pair.agree for pair in found), len(found)
