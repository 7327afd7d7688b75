"""One variable's part in the model: its answers, its published rows and its posterior."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from bnbuild.maths.fitting.design import Design, IntArray, Row, inherited, row_of
from bnbuild.maths.fitting.families import families_of
from bnbuild.maths.fitting.known import EXACT, PublishedFigure, fixed
from bnbuild.maths.fitting.likelihood import Answers, PanelTraits
from bnbuild.maths.fitting.observations import Observations, without_rows
from bnbuild.maths.fitting.posterior import Posterior, Predictions, Process, Values
from bnbuild.maths.fitting.scale import away_from_normal, floored, points_of, shares_of
from bnbuild.maths.network import FloatArray
from probabilities.maths.distributions import BOUND, SMALLEST
from structure.maths.graph import Structure
from variables.maths.definitions import Category

VAGUE = 3.0**2  # That of a row, before the first fit.
ROWS_AT_ONCE = 4096
LEAST_SHARE = 0.1
TOLERATED = 5.0  # The χ² at which the default model's misses are more than noise explains.


@dataclass(frozen=True, eq=False)
class KeptBaseline:
    """Usual care's table where it is kept, for the other treatments to add to."""

    name: str
    table: FloatArray


class TableFit:
    def __init__(
        self,
        structure: Structure,
        name: str,
        seen: Observations,
        figures: Sequence[PublishedFigure],
    ) -> None:
        """`figures` are exact rows, which take the place of the answers to their questions."""
        self.structure, self.variable, self.figures = structure, structure[name], figures
        self.name, self.is_target = name, self.variable.category is Category.JUDGEMENT
        self.away = away_from_normal(len(self.variable.states), self.variable.normal)
        self._normal = np.array([structure[p].normal for p in structure.parents(name)], np.intp)
        self.published = {row_of(structure, f.question): figure_point(f) for f in figures}
        self.seen = seen = without_rows(seen, self.published)
        self.design = design = Design.of(structure, name, [*seen.rows, *self.published])
        self.unoffered = self._unoffered() if structure.baseline_of(name) else []
        self.rows = design.array([*seen.rows, *self.published, *self.unoffered])
        self.answers = Answers(seen, self.causes(design.array(seen.rows)), self.away)
        self.posterior = Posterior(families_of(structure, name, design, seen), self.rows)
        self.usual_care: TableFit | KeptBaseline | None = None  # What a treatment adds to.
        self._others: Predictions | None = None

    def causes(self, rows: IntArray) -> FloatArray:
        return (rows != self._normal).sum(axis=1).astype(float)

    def update(
        self,
        people: PanelTraits,
        bias: FloatArray,
        shared_variance: float,
        trend: FloatArray,
        odds: Mapping[str, float],
    ) -> None:
        """Weigh the answers against the last fit, and fit the table to them again."""
        for derived in ("table", "_caution"):
            vars(self).pop(derived, None)
        count, offsets = len(self.seen.rows), self._offsets(self.rows)
        points, variances = offsets.copy(), np.full(len(self.rows), EXACT)
        for place, point in enumerate(self.published.values(), count):
            points[place] = point
        if count:
            others = self._others or self._vague(offsets[:count])
            points[:count], own = self.answers.weigh(people, bias, others)
            variances[:count] = own + shared_variance
        self.posterior.condition(Values(points - offsets, variances), trend, odds)
        if count:
            log_weights, means, doubts = (part[:, :count] for part in self.posterior.leaving_out())
            self._others = Predictions(log_weights, means + offsets[:count], doubts)

    def _vague(self, offsets: FloatArray) -> Predictions:
        count = len(offsets)
        start = offsets if self.usual_care else -np.tile(self.away, (count, 1))
        return Predictions(np.zeros((1, count)), start[None], np.full((1, count), VAGUE))

    def points(self, rows: IntArray) -> FloatArray:
        """A row that nobody was asked follows a model that is set. One with several causes
        follows the default model, until such a row is answered."""
        points = self.posterior.mean(rows)
        if self._caution:
            unasked = ~np.isin(self.design.places(rows), self.design.places(self.rows))
            if not self._has_set_model:
                unasked &= self.causes(rows) > 1
            if unasked.any():
                bare = self.posterior.processes[0].bare(rows[unasked])
                points[unasked] += self._caution * (bare - points[unasked])
        return points + self._offsets(rows)

    def prior_points(self, rows: IntArray) -> FloatArray:
        return self.posterior.prior_mean(rows) + self._offsets(rows)

    def bare_points(self, rows: IntArray) -> FloatArray:
        return self.likeliest().bare(rows) + self._offsets(rows)

    def likeliest(self) -> Process:
        """The default, unless the answers speak clearly for another."""
        shares = self.posterior.shares()
        is_default = self._caution > 0.5 or shares[0] > LEAST_SHARE
        return self.posterior.processes[0 if is_default else int(np.argmax(shares))]

    @property
    def _has_set_model(self) -> bool:
        return bool(self.variable.model or self.usual_care)

    @cached_property
    def _caution(self) -> float:
        """The weight of the default model alone, in the rows that are left to it."""
        if self._has_set_model:
            return 1.0
        is_additive = self.posterior.processes[0].family.name == "logistic"
        if is_additive or not len(self.rows) or (self.causes(self.rows) > 1).any():
            return 0.0
        values, default = self.posterior.values, self.posterior.processes[0]
        misses = (default.bare(self.rows) - values.points) ** 2
        chi_squared = (misses.sum(axis=1) / (values.variances + 0.03**2)).sum()
        spare = max(misses.size - self.design.size, 0)
        return float(expit(2 * (TOLERATED + spare - chi_squared)))

    @cached_property
    def table(self) -> FloatArray:
        every = self.design.every_row()
        parts = (every[i : i + ROWS_AT_ONCE] for i in range(0, len(every), ROWS_AT_ONCE))
        shares = shares_of(np.concatenate([self.points(rows) for rows in parts]))
        least = max(self.seen.flat / shares.shape[1], SMALLEST)
        table = floored(shares, least).reshape(*self.design.shape, -1)
        return fixed(self.structure, table, self.figures)

    def covariance(
        self, rows: IntArray, others: IntArray, unseen: FloatArray | float = 0.0
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """As the posterior's, allowing that all of a row's answers may be slips. `unseen` is any
        further variance of the answered rows' values."""
        extra, count = np.zeros(len(self.rows)), len(self.seen.rows)
        if count:
            extra[:count] = self.answers.risk + unseen
        return self.posterior.covariance(rows, others, extra)

    def _offsets(self, rows: IntArray) -> FloatArray:
        if self.usual_care is None:
            return np.zeros((len(rows), len(self.away)))
        usual = inherited(self.structure, self.name, self.usual_care.table)
        return points_of(usual.reshape(-1, usual.shape[-1])[self.design.places(rows)])

    def _unoffered(self) -> list[Row]:
        """Where nobody would offer a treatment and no other row tells, it adds nothing."""
        known = [*self.seen.rows, *self.published]
        found: list[Row] = []

        def rank(rows: list[Row]) -> int:
            return int(np.linalg.matrix_rank(self.design.matrix(rows))) if rows else 0

        for row in (row for row in self.seen.tallies if row not in known):
            if self.variable.model == "table" or rank([*known, *found, row]) > rank(known + found):
                found.append(row)
        return found


def figure_point(figure: PublishedFigure) -> FloatArray:
    """No study is large enough to prove a zero, and its log-odds would rule the other rows."""
    shares = figure.shares
    return points_of(np.where(shares > 0, shares, BOUND / 2))
