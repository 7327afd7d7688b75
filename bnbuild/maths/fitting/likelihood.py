"""An answer is the true row seen through one person: their slope, lean, noise and slips."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from bnbuild.maths.fitting.design import IntArray
from bnbuild.maths.fitting.observations import Observations, Panel
from bnbuild.maths.fitting.posterior import Predictions, log_normal, log_sum
from bnbuild.maths.fitting.scale import points_of, shares_of
from bnbuild.maths.network import FloatArray
from probabilities.maths.summary import Noise

IQR_OF_NORMAL = 1.349
USUAL_NOISE, LEAST_NOISE = 0.7, 0.002  # Standard deviations, in log-odds.
NOISE_DOUBT = 0.7  # The prior SD of the logarithm of a study's noise.
TRAIT_SDS = np.array([0.3, 0.5])  # Of people's slopes and leans, for each unit of noise.
# An answer is careful, hurried, reversed or random. These are the prior's counts of each.
KINDS = np.array([88.0, 9.0, 1.5, 1.5])
HURRIED = 4.0  # Its variance, against a careful answer's.
RANDOM_SD = 3.0
STRAY = 0.001  # The chance that a row has nothing to do with the rest of its table.
EACH_FURTHER_CAUSE = 0.1  # Adds this share to the noise.
# How many answers' worth of prior each noise has, against the level above it.
PERSON_DF, VARIABLE_DF, ROW_DF, TRAITS_DF = 8.0, 40.0, 20.0, 4.0
MOST_ANCHORS = 12
DAMPING = 0.7  # People are compared with one another all at once, so a full step would overshoot.


class Residuals(NamedTuple):
    """What some answers say of those who gave them. Each field has an entry for each answer."""

    person: IntArray
    kinds: FloatArray  # The probability of each. Discussed answers have no entry here.
    squares: FloatArray  # In log-odds, for a careful answer on a usual variable.
    freedom: FloatArray
    curvature: FloatArray  # Of the log-likelihood of the person's slope and lean.
    gradient: FloatArray


@dataclass(eq=False)
class PanelTraits:
    """Each panellist's estimated slope, lean and noise. Never shown, stored or exported."""

    traits: FloatArray  # By person: the slope less 1, and the lean.
    variances: FloatArray  # Of each one's noise.
    noise: float
    kinds: FloatArray
    trait_variances: FloatArray
    replaced_noise: Noise  # Answers that a discussion replaced still show how people differ.
    independent: int  # How many people answered without seeing the others' figures.

    @classmethod
    def unknown(cls, panel: Panel) -> "PanelTraits":
        """With one person, their answers are taken as given, so the noise is the least allowed."""
        count, noise = panel.size, panel.noise
        sd = LEAST_NOISE if count == 1 else _study_noise(_squares(noise), noise.freedom)
        traits, variances = np.zeros((count, 2)), np.full(count, sd**2)
        kinds, spread = KINDS / KINDS.sum(), (sd * TRAIT_SDS) ** 2
        return cls(traits, variances, sd, kinds, spread, panel.replaced_noise, panel.independent)

    def learn(self, residuals: Residuals) -> None:
        count = len(self.variances)
        self.kinds = (KINDS + residuals.kinds.sum(axis=0)) / (KINDS.sum() + len(residuals.kinds))
        if count < 2:
            return

        def by_person(values: FloatArray) -> FloatArray:
            totals = np.zeros((count, *values.shape[1:]))
            np.add.at(totals, residuals.person, values)
            return totals

        squares, freedom = by_person(residuals.squares), by_person(residuals.freedom)
        self.noise = _study_noise(
            (squares / self.variances).sum() * self.noise**2 + _squares(self.replaced_noise),
            freedom.sum() + self.replaced_noise.freedom,
        )
        self.variances = (PERSON_DF * self.noise**2 + squares) / (PERSON_DF + freedom)
        covariances = np.linalg.inv(
            by_person(residuals.curvature) + np.diag(1 / self.trait_variances)
        )
        best = np.einsum("pij,pj->pi", covariances, by_person(residuals.gradient))
        traits = self.traits + DAMPING * (best - self.traits)
        self.traits = (traits - traits.mean(axis=0)).clip([-0.6, -3], [1.5, 3])
        spread = (self.traits**2 + np.einsum("pii->pi", covariances)).sum(axis=0)
        usual = (self.noise * TRAIT_SDS) ** 2
        self.trait_variances = (TRAITS_DF * usual + spread) / (TRAITS_DF + count)


def _squares(noise: Noise) -> float:
    return noise.freedom * (noise.log_odds / IQR_OF_NORMAL) ** 2


def _study_noise(squares: float, freedom: float) -> float:
    """The mode under a log-normal prior, which lets a panel that always agrees have no noise."""

    def slope(noise: float) -> float:
        return squares / noise**2 - freedom - np.log(noise / USUAL_NOISE) / NOISE_DOUBT**2

    return LEAST_NOISE if slope(LEAST_NOISE) <= 0 else float(brentq(slope, LEAST_NOISE, 100))


def rounding_variance(shares: FloatArray) -> FloatArray:
    """People round to fives, and to about one figure below 10%."""
    return (np.minimum(0.05 / shares.clip(1e-9), 0.5) ** 2 / 12).mean(axis=-1) * 2


class Answers:
    """One variable's answers, weighed in the light of its other rows and of who gave them."""

    def __init__(self, seen: Observations, causes: FloatArray, away: FloatArray) -> None:
        """`causes` counts those of each row, and `away` is the direction of a lean."""
        self.seen, self.away, row = seen, away, seen.row
        self.ratio = (seen.noise_ratio * (1 + EACH_FURTHER_CAUSE * (causes[row] - 1).clip(0))) ** 2
        self.ratio += rounding_variance(seen.shares) / USUAL_NOISE**2
        self.difficulty = 1.0  # The variance of this variable's noise, against the study's.
        self.in_row = (np.arange(len(seen.rows))[:, None] == row).astype(float)
        camps = np.array([seen.tallies[each].camp for each in seen.rows], bool)
        self.is_split, self._split_rows = camps[row], np.flatnonzero(camps).tolist()
        # An anchor is an answer taken as meant, against which the others in its row are judged.
        anchors = np.concatenate([np.empty(0, int), *map(_spread_over, self.in_row)])
        places, self.judged = np.nonzero(row[anchors][:, None] == row)
        self.anchors, self.pair_anchor = anchors, places
        self.first_pairs = np.searchsorted(places, np.arange(len(anchors)))

    def weigh(
        self, people: PanelTraits, bias: FloatArray, others: Predictions
    ) -> tuple[FloatArray, FloatArray]:
        """Each row's value and its variance. `bias` is the slope and lean that everyone shares."""
        seen, row = self.seen, self.seen.row
        weights = np.exp(others.log_weights)
        expected = np.einsum("hr,hrd->rd", weights, others.means)
        spread = _mean_square(others.means - expected)
        self.expected = expected
        self.prior_variance = (weights * (others.variances + spread)).sum(axis=0)
        own_slope, own_lean = (people.traits[seen.person] + [1, 0]).T
        slope, lean = own_slope * bias[0], (own_lean + own_slope * bias[1])[:, None] * self.away
        shares = seen.shares
        if seen.is_bound.any():  # A bound that the other rows already satisfy pulls no further.
            shares = np.where(seen.is_bound, np.minimum(shares, shares_of(expected)[row]), shares)
        self.stated, self.bias, self.slope = points_of(shares), bias, slope
        self.points = points = (self.stated - lean) / slope[:, None]
        reversed_ = (points_of(shares[:, ::-1]) - lean) / slope[:, None]
        noise = people.variances[seen.person] * self.ratio * self.difficulty
        self.variances = np.maximum(noise, seen.least_noise) / slope**2
        self.kinds, between = self._kinds(people.kinds, reversed_, others)
        self.weights = (self.kinds[:, 0] + self.kinds[:, 1] / HURRIED + 1e-9) / self.variances
        self.weights *= seen.worth
        self.totals = self.in_row @ self.weights
        self.values = self.in_row @ (self.weights[:, None] * points) / self.totals[:, None]
        for place in self._split_rows:  # Nobody holds the mean of two camps.
            self.values[place] = np.median(points[row == place], axis=0)
        gaps = _mean_square(self.values - expected)
        self.risk = self.all_slips * gaps
        # A row far from its prediction gets a wide prior, so that it is not blamed on people.
        self.prior_variance = np.maximum(self.prior_variance, gaps / 4**2)
        scatter = self.in_row @ (self.weights * ((points - self.values[row]) ** 2).sum(axis=1))
        freedom = np.maximum(self.in_row @ self.meant - 1, 0) * points.shape[1]
        # Agreement that a discussion reached is no sign that the row is well known.
        widening = np.maximum(
            (ROW_DF + scatter) / (ROW_DF + freedom), self.in_row @ seen.is_discussed > 0
        )
        variances = widening / self.totals + between
        np.maximum.at(variances, row, seen.least_variance)
        return self.values, variances

    @property
    def meant(self) -> FloatArray:
        """The probability that each answer is no slip."""
        return self.kinds[:, :2].sum(axis=1)

    def predictions(self) -> tuple[FloatArray, FloatArray]:
        """For each answer, what everything else predicts of its row, and the variance of that."""
        row, weights = self.seen.row, self.weights
        variance = 1 / (1 / self.prior_variance[row] + np.maximum(self.totals[row] - weights, 0))
        sums = self.expected / self.prior_variance[:, None] + self.values * self.totals[:, None]
        return variance[:, None] * (sums[row] - weights[:, None] * self.points), variance

    def residuals(self, people: PanelTraits) -> Residuals:
        seen, weights = self.seen, self.weights
        predicted, variance = self.predictions()
        unexplained = 1 / (1 + variance * weights)
        dimensions = self.points.shape[1]
        figures = (dimensions - seen.is_bound.sum(axis=1)) / dimensions  # A bound shows no noise.
        figures[self.is_split] = 0  # A camp is an opinion on one question, and no trait.
        figures[seen.is_discussed] = 0  # Nor does agreeing after a discussion show care.
        misses = unexplained**2 * ((self.points - predicted) ** 2).sum(axis=1)
        squares, freedom = (
            figures * weights * misses,
            figures * self.meant * unexplained * dimensions,
        )
        panels = self.bias[0] * predicted + self.bias[1] * self.away
        design = np.empty((*panels.shape, 2))
        design[..., 0], design[..., 1] = panels, self.away
        weighted = design * (figures * weights * unexplained / self.slope**2)[:, None, None]
        self.difficulty = (VARIABLE_DF + self.difficulty * squares.sum()) / (
            VARIABLE_DF + freedom.sum()
        )
        return Residuals(
            seen.person,
            self.kinds[~seen.is_discussed],
            squares * people.variances[seen.person],
            freedom,
            np.einsum("adi,adj->aij", weighted, design),
            np.einsum("adi,ad->ai", weighted, self.stated - panels),
        )

    def _kinds(
        self, rates: FloatArray, reversed_: FloatArray, others: Predictions
    ) -> tuple[FloatArray, FloatArray]:
        """Each answer's probability of being of each kind, and the variance that each row gains
        from not knowing which answers were meant.

        Either some answer in a row is meant, and anchors it, or all of them are slips.
        """
        row, points, variances = self.seen.row, self.points, self.variances
        # A split row's answers are all hurried, or one camp would outweigh the other by that alone.
        log_rates = np.log(rates) + np.where(self.is_split, -1e9, 0)[:, None] * [1, 0, 1, 1]
        random = log_normal(points, np.full(len(row), RANDOM_SD**2))
        versions = np.stack([points, points, reversed_])
        noises = variances * np.array([1, HURRIED, 1])[:, None]
        log_weights, means, doubts = (part.take(row, axis=1)[:, None] for part in others)
        alone = log_sum(log_normal(versions - means, noises + doubts) + log_weights)
        alone = np.logaddexp(alone, np.log(STRAY) + random)
        alone = np.vstack([alone, random]).T + log_rates
        judged, anchor = self.judged, self.anchors[self.pair_anchor]
        pairs = log_normal(
            versions[:, judged] - points[anchor], noises[:, judged] + variances[anchor]
        )
        pairs = np.vstack([pairs, random[judged]]).T + log_rates[judged]
        pairs[judged == anchor] = alone[self.anchors] + [0, 0, -np.inf, -np.inf]
        totals = np.logaddexp.reduce(pairs, axis=1)
        within = np.exp(pairs - totals[:, None])
        meant = within[:, :2].sum(axis=1)
        count = np.add.reduceat(meant, self.first_pairs)  # Each reading has this many anchors.
        logs = np.add.reduceat(totals, self.first_pairs) - np.log(count)
        slipped = np.logaddexp(alone[:, 2], alone[:, 3])
        none_meant = self.in_row @ slipped
        total, anchor_row = none_meant.copy(), row[self.anchors]
        np.logaddexp.at(total, anchor_row, logs)
        chances = np.exp(logs - total[anchor_row])
        kinds = np.zeros((len(row), 4))
        kinds[:, 2:] = np.exp(alone[:, 2:] + ((none_meant - total)[row] - slipped)[:, None])
        np.add.at(kinds, judged, chances[self.pair_anchor, None] * within)
        self.all_slips = np.exp(none_meant - total)
        centres = (
            np.add.reduceat(meant[:, None] * points[judged], self.first_pairs) / count[:, None]
        )
        shares = self.in_row[:, self.anchors] * chances
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        gaps = centres - (shares @ centres)[anchor_row]
        return kinds, shares @ _mean_square(gaps)


def _mean_square(points: FloatArray) -> FloatArray:
    return np.einsum("...d,...d->...", points, points) / points.shape[-1]


def _spread_over(is_in_row: FloatArray) -> IntArray:
    places = np.flatnonzero(is_in_row)
    return places[:: -(-len(places) // MOST_ANCHORS)]
