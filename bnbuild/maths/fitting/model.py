"""The model of all the panel's answers, and the uncertainty that it leaves in each table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.fitting.bias import (
    LEAST_FIGURES,
    QUESTION_SD,
    BiasEstimate,
    PublishedPair,
    compared,
    compared_with_tables,
    estimate_bias,
    terms,
)
from bnbuild.maths.fitting.design import inherited, row_of
from bnbuild.maths.fitting.families import TREND, TREND_SD
from bnbuild.maths.fitting.known import PublishedFigure, exact_rows, whole_rows
from bnbuild.maths.fitting.likelihood import USUAL_NOISE, PanelTraits, Residuals, rounding_variance
from bnbuild.maths.fitting.observations import Panel, gather
from bnbuild.maths.fitting.scale import contrasts, floored, points_of, shares_of
from bnbuild.maths.fitting.table import KeptBaseline, TableFit
from bnbuild.maths.kept import NONE_KEPT, KeptTables
from bnbuild.maths.network import FloatArray
from bnbuild.maths.uncertainty import WHOLE_PANEL, TableErrors
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import RowAnswer
from structure.maths.graph import Structure

PASSES = 7
ODDS_WORTH = 1.0  # How many tables' worth of prior keeps each hypothesis in play.
MOST_LANDMARKS = 300  # Rows times dimensions. A larger table's other rows are found from these.
MOST_DIRECTIONS = 48
# Rows that are not landmarks share only part of their departures with those that are. This share
# of the departures' variance is an allowance for the rest.
UNSHARED_DEPARTURE = 0.25
BIAS_STEPS = 3
# The fit takes the people, the slips and the study's weights as known. This allows for them.
WIDENING = 1.1
UNASKED_SD = 0.25  # No model is exact, however well it fits the rows that were asked.


@dataclass(frozen=True, eq=False)
class Model:
    tables: dict[str, TableFit]  # All but the kept ones. Usual care is the first treatment.
    people: PanelTraits
    bias: BiasEstimate | None
    is_corrected: bool
    kept: KeptTables

    def table_of(self, name: str) -> FloatArray:
        return self.kept[name] if name in self.kept else self.tables[name].table


def fit(
    structure: Structure,
    answers: Iterable[RowAnswer],
    settings: MethodSettings,
    figures: Sequence[PublishedFigure] = (),
    passes: int = PASSES,
    kept: KeptTables = NONE_KEPT,
) -> Model:
    """Any answers will do: what they leave open follows the prior, with a variance to match.

    Of the figures, the tables hold only the exact rows and the bias. `update` adds the rest.
    """
    panel = gather(structure, (a for a in answers if a.question.variable not in kept), settings)
    local, bias = sorted((figure for figure in figures if figure.same_population), key=repr), None
    if len(local) >= LEAST_FIGURES:
        unaided = _fit_tables(structure, panel, (), None, passes // 2 + 1, kept)
        bias = _bias(structure, Model(*unaided, None, False, kept), local)
    taken_out = bias if settings.correct_bias else None
    tables, people = _fit_tables(
        structure, panel, exact_rows(structure, figures), taken_out, passes, kept
    )
    return Model(tables, people, bias, taken_out is not None, kept)


def _fit_tables(
    structure: Structure,
    panel: Panel,
    figures: Sequence[PublishedFigure],
    estimate: BiasEstimate | None,
    passes: int,
    kept: KeptTables,
) -> tuple[dict[str, TableFit], PanelTraits]:
    """In turn: each table given the study, then the people and what the tables have in common."""
    tables: dict[str, TableFit] = {}
    for name in sorted(
        set(structure.order) - set(kept), key=lambda name: (name != structure.usual_care, name)
    ):
        own = sorted((f for f in figures if f.question.variable == name), key=repr)
        tables[name] = TableFit(structure, name, panel.observations[name], own)
        if usual := structure.baseline_of(name):
            tables[name].usual_care = tables.get(usual) or KeptBaseline(usual, floored(kept[usual]))
    people, trend = PanelTraits.unknown(panel), TREND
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
        chances = map(posterior.trait_chances, (posterior.weights, posterior.prior))
        for trait, after, before in zip(posterior.traits, *chances, strict=True):
            found[trait] += after
            expected[trait] += before
    for trait, count in found.items():
        odds[trait] *= (count + ODDS_WORTH) / (expected[trait] + ODDS_WORTH * odds[trait])
    return odds


def _bias(
    structure: Structure, unaided: Model, figures: Sequence[PublishedFigure]
) -> BiasEstimate | None:
    rows = whole_rows(structure, figures)
    asked = (row for row in rows if row.question.variable in unaided.tables)
    pairs = [pair for f in asked if (pair := _compare(unaided.tables[f.question.variable], f))]
    if not (others := [figure for figure in figures if figure not in rows]):
        return estimate_bias(pairs)
    tables = {name: unaided.table_of(name) for name in structure.order}
    errors, estimate = table_errors(unaided), None
    for _ in range(BIAS_STEPS):
        bias = estimate.bias if estimate else None
        implied = compared_with_tables(structure, tables, errors, others, bias)
        estimate = estimate_bias([*pairs, *implied])
    return estimate


def _compare(table: TableFit, figure: PublishedFigure) -> PublishedPair | None:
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
        variance = 1 / (1 / posterior - 1 / prior)
        panel = variance * (table.points(rows)[0] / posterior - table.prior_points(rows)[0] / prior)
    return compared(figure, shares_of(panel), table.variable.normal, variance, table.is_target)


def table_errors(model: Model) -> dict[str, TableErrors]:
    errors: dict[str, TableErrors] = {}
    for name, table in model.tables.items():
        factor, own, gain = _factorised(table, model)
        to_logs = contrasts(len(table.away) + 1) / 2
        loadings = {name: to_logs @ factor, WHOLE_PANEL: to_logs @ _shared(table, model)}
        if isinstance(usual := table.usual_care, TableFit):
            # Its errors carry over, but for what the answers mend.
            theirs = errors[usual.name].loadings[usual.name].reshape(*usual.table.shape, -1)
            carried = inherited(table.structure, name, theirs).reshape(len(own), *theirs.shape[-2:])
            mended = np.tensordot(gain, carried[table.design.places(table.rows)], 1)
            loadings[usual.name] = carried - mended
        errors[name] = TableErrors(loadings, own)
    return errors


def _factorised(table: TableFit, model: Model) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Rows by dimensions by directions; each row's further SD in log shares; and how far each row
    moves with the answered ones. This is Nyström's method, which is exact for a small table."""
    every, dimensions, posterior = table.design.every_row(), len(table.away), table.posterior
    spread = np.random.default_rng(0).permutation(len(every))[: MOST_LANDMARKS // dimensions]
    chosen = np.union1d(spread, table.design.places(table.rows))
    # However many people agree, their rounding stays, and one person has nobody to differ from.
    unseen = USUAL_NOISE**2 * (len(model.people.variances) == 1)
    rounding = rounding_variance(shares_of(table.answers.values)) if table.seen.rows else 0.0
    landmarks = every if len(chosen) == len(every) else every[chosen]
    _, cross, gain = table.covariance(every, landmarks, unseen + rounding)
    cross = cross.reshape(len(every), dimensions, -1)
    sizes, directions = np.linalg.eigh(cross[chosen].reshape(cross.shape[-1], -1))
    real = sizes > 1e-9 * sizes[-1]
    whole = cross @ (directions[:, real] / np.sqrt(sizes[real]))
    factor, rest = whole[..., -MOST_DIRECTIONS:], whole[..., :-MOST_DIRECTIONS]
    variances = np.full(len(every), UNSHARED_DEPARTURE * posterior.departure_variance)
    variances[chosen] = 0
    variances += UNASKED_SD**2
    variances[table.design.places(table.rows)] = 0
    variances += (rest**2).sum(axis=(1, 2)) / dimensions
    return WIDENING * factor, WIDENING * np.sqrt(variances / 2), gain


def _shared(table: TableFit, model: Model) -> FloatArray:
    """The panel is a sample of people, so its mean slope and lean are uncertain, as is any bias."""
    people = model.people
    covariance = np.diag([*people.trait_variances / max(people.independent, 1), 1e-12])
    if model.bias and model.is_corrected:
        covariance = model.bias.covariance / model.bias.bias.slope**2
    points = points_of(table.table.reshape(-1, table.table.shape[-1]))
    loadings = terms(points, table.away, table.is_target) @ np.linalg.cholesky(covariance)
    loadings[table.design.places(list(table.published))] = 0
    return loadings
