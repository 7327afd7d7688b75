"""The one model of a panel's answers. The manual's method has its equations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.fitting.bias import (
    LEAST_FIGURES,
    QUESTION_SD,
    BiasEstimate,
    Comparison,
    compared,
    estimate_bias,
)
from bnbuild.maths.fitting.design import row_of
from bnbuild.maths.fitting.families import TREND, TREND_SD
from bnbuild.maths.fitting.known import Figure
from bnbuild.maths.fitting.likelihood import People, Residuals
from bnbuild.maths.fitting.observations import Panel, gather
from bnbuild.maths.fitting.scale import shares_of
from bnbuild.maths.fitting.table import TableFit
from bnbuild.maths.network import FloatArray
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Answer
from structure.maths.graph import Structure

PASSES = 7
ODDS_WORTH = 1.0  # How many tables' worth of prior keeps each hypothesis in play.


@dataclass(frozen=True, eq=False)
class Model:
    tables: dict[str, TableFit]  # Usual care comes before the other treatments.
    people: People
    bias: BiasEstimate | None
    is_corrected: bool


def fit(
    structure: Structure,
    answers: Iterable[Answer],
    settings: MethodSettings,
    figures: Sequence[Figure] = (),
    passes: int = PASSES,
) -> Model:
    """Any answers will do: what they leave open follows the prior, with a variance to match."""
    panel = gather(structure, answers, settings)
    local, bias = [figure for figure in figures if figure.same_population], None
    if len(local) >= LEAST_FIGURES:
        unaided, _ = _fit_tables(structure, panel, (), None, passes // 2 + 1)
        comparisons = (
            _compare(unaided[figure.question.variable], figure)
            for figure in sorted(local, key=repr)
        )
        bias = estimate_bias([comparison for comparison in comparisons if comparison])
    taken_out = bias if settings.correct_bias else None
    tables, people = _fit_tables(structure, panel, figures, taken_out, passes)
    return Model(tables, people, bias, taken_out is not None)


def _fit_tables(
    structure: Structure,
    panel: Panel,
    figures: Sequence[Figure],
    estimate: BiasEstimate | None,
    passes: int,
) -> tuple[dict[str, TableFit], People]:
    """In turn: each table given the study, then the people and what the tables have in common."""
    tables = {}
    for name in sorted(structure.order, key=lambda name: (name != structure.usual_care, name)):
        own = sorted((f for f in figures if f.question.variable == name), key=repr)
        tables[name] = TableFit(structure, name, panel.observations[name], own)
        tables[name].usual_care = tables.get(structure.baseline_of(name) or "")
    people, trend = People.unknown(panel.size, panel.noise), TREND
    odds: dict[str, float] = defaultdict(lambda: 1.0)
    answered = [table for table in tables.values() if table.seen.rows]
    for left in reversed(range(passes if answered else 1)):
        for table in tables.values():
            shared = np.array([1.0, 0.0])
            if estimate:
                bias = estimate.bias
                shared[:] = bias.slope, bias.lift + table.is_target * bias.target_lift
            table.update(people, shared, QUESTION_SD**2 if estimate else 0.0, trend, odds)
        if left:
            parts = zip(*(table.answers.residuals(people) for table in answered), strict=True)
            people.learn(Residuals(*map(np.concatenate, parts)))
            trend, odds = _trend(answered, trend), _odds(answered, odds)
    return tables, people


def _trend(tables: Sequence[TableFit], trend: FloatArray) -> FloatArray:
    curvature, slope = np.diag(TREND_SD**-2), (TREND - trend) / TREND_SD**2
    for table in tables:
        own = table.posterior.trend_equations()
        curvature, slope = curvature + own[0], slope + own[1]
    return trend + np.linalg.solve(curvature, slope)


def _odds(tables: Sequence[TableFit], odds: dict[str, float]) -> dict[str, float]:
    """One step of iterative scaling, towards how often the tables turn out to have each trait."""
    found: dict[str, float] = defaultdict(float)
    expected: dict[str, float] = defaultdict(float)
    for posterior in (table.posterior for table in tables):
        chances = zip(
            posterior.traits, posterior.weights.tolist(), posterior.prior.tolist(), strict=True
        )
        for traits, after, before in chances:
            for trait in traits:
                found[trait] += after
                expected[trait] += before
    for trait, count in found.items():
        odds[trait] *= (count + ODDS_WORTH) / (expected[trait] + ODDS_WORTH * odds[trait])
    return odds


def _compare(table: TableFit, figure: Figure) -> Comparison | None:
    """What the answers say of a published row: the posterior, with the prior divided out."""
    row = row_of(table.structure, figure.question)
    if row in table.seen.rows:
        place, values = table.seen.rows.index(row), table.posterior.values
        panel, variance = table.answers.values[place], values.variances[place]
    else:
        rows = table.design.array([row])
        prior, posterior, _ = (
            np.mean(m.diagonal()) if m.size else 0 for m in table.posterior.covariance(rows, rows)
        )
        if posterior > 0.5 * prior:
            return None  # The answers say too little of this row.
        panel, variance = table.points(rows)[0], 1 / (1 / posterior - 1 / prior)
    shares = np.array(figure.proportions)
    return compared(shares, shares_of(panel), table.variable.normal, variance, table.is_target)
