"""Every measure of one score against one condition, and its predictive values at any base rate."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from bnbuild.maths.network import FloatArray
from elicitation.errors import InputError
from validation.maths.accuracy import calibration, roc
from validation.maths.accuracy.calibration import regress
from validation.maths.accuracy.estimates import Estimate, Truth, too_few, wilson

Metrics = dict[str, Any]
Measures = dict[str, Estimate]
AT_CUTOFF = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
COUNTS = ("true_positives", "false_negatives", "false_positives", "true_negatives")
CALIBRATION = ("brier", "hosmer_lemeshow_chi2", "hosmer_lemeshow_df", "hosmer_lemeshow_p")
WITH_INTERVAL = {*AT_CUTOFF, "auc", "brier", "prevalence", "difference"}
WITH_INTERVAL |= {"logistic_slope", "logistic_midpoint"}
SMALL_GROUP = 10


@dataclass(frozen=True)
class Outcomes:
    """Shares of everybody tested."""

    true_positive: float
    false_negative: float
    false_positive: float
    true_negative: float

    @property
    def ppv(self) -> float | None:
        """None where nobody tests positive."""
        positive = self.true_positive + self.false_positive
        return self.true_positive / positive if positive else None

    @property
    def npv(self) -> float | None:
        negative = self.true_negative + self.false_negative
        return self.true_negative / negative if negative else None

    @property
    def accuracy(self) -> float:
        return self.true_positive + self.true_negative

    def people(self, total: int) -> tuple[int, int, int, int]:
        """Whole people in the order of the fields, who add up to `total`."""
        present = round(total * (self.true_positive + self.false_negative))
        found = min(round(total * self.true_positive), present)
        alarmed = min(round(total * self.false_positive), total - present)
        return found, present - found, alarmed, total - present - alarmed


def outcomes(sensitivity: float, specificity: float, prevalence: float) -> Outcomes:
    check_proportion("Sensitivity", sensitivity)
    check_proportion("Specificity", specificity)
    check_proportion("Prevalence", prevalence)
    return Outcomes(
        sensitivity * prevalence,
        (1 - sensitivity) * prevalence,
        (1 - specificity) * (1 - prevalence),
        specificity * (1 - prevalence),
    )


def check_proportion(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InputError(f"{name}: {value:g} is not a proportion from 0 to 1. Write 76% as 0.76.")


def evaluate(
    scores: FloatArray, truth: Truth, cutoff: float | None = None, prevalences: Sequence[float] = ()
) -> Metrics:
    """Positive is from the cut-off up. Scores all within 0 to 1 are also read as probabilities."""
    best, fit = roc.youden(scores, truth), regress(scores, truth)
    chosen = best if cutoff is None else Estimate(cutoff)
    are_chances = bool(np.all((scores >= 0) & (scores <= 1)))
    measures = {
        "prevalence": wilson(int(truth.sum()), len(truth)),
        "auc": roc.area(scores, truth),
        "cutoff": chosen,
        "youden_cutoff": best,
        **_at_cutoff(scores, truth, chosen),
        **{f"logistic_{name}": estimate for name, estimate in vars(fit).items()},
        **_calibration(scores, truth, are_chances),
    }
    figures = {"n": len(truth), "present": int(truth.sum()), "absent": int((~truth).sum())}
    tenths = calibration.groups(scores, truth) if are_chances else []
    shares = [float(truth.mean()), *prevalences] if len(truth) else []
    rates = _base_rates(measures["sensitivity"], measures["specificity"], shares)
    if rates:  # The sample's own are counted, so they have Wilson intervals.
        rates[0] |= flat({name: measures[name] for name in ("ppv", "npv", "accuracy")})
    return {
        **figures,
        **flat(measures),
        "cautions": _cautions(figures, measures["auc"], cutoff is None),
        "base_rates": rates,
        "calibration": [asdict(group) for group in tenths],
        "roc": roc.curve(scores, truth),
    }


def compare(first: FloatArray, second: FloatArray, truth: Truth) -> Metrics:
    """Compare two scores on the patients who have both. A missing second score is NaN."""
    both = ~np.isnan(second)
    first, second, truth = first[both], second[both], truth[both]
    difference, p = roc.paired(first, second, truth)
    measures = {"auc": roc.area(first, truth), "difference": difference, "p": p}
    return {"n": len(truth), **flat(measures)}


def flat(measures: Mapping[str, Estimate]) -> Metrics:
    figures: Metrics = {}
    for name, estimate in measures.items():
        figures[name] = estimate.value
        if name in WITH_INTERVAL:
            figures |= {f"{name}_low": estimate.low, f"{name}_high": estimate.high}
    return figures | {"reasons": {name: e.reason for name, e in measures.items() if e.reason}}


def _at_cutoff(scores: FloatArray, truth: Truth, cutoff: Estimate) -> Measures:
    from scipy.stats import fisher_exact

    if cutoff.value is None:
        return dict.fromkeys([*COUNTS, *AT_CUTOFF, "fisher_p"], cutoff)
    called = scores >= cutoff.value
    counts = [int((has & says).sum()) for has in (truth, ~truth) for says in (called, ~called)]
    tp, fn, fp, tn = counts
    fisher = Estimate(reason=too_few(truth))
    if not fisher.reason:
        fisher = Estimate(float(fisher_exact([[tp, fn], [fp, tn]]).pvalue))
    return dict(zip(COUNTS, map(Estimate, counts), strict=True)) | {
        "sensitivity": wilson(tp, tp + fn, "records with the condition"),
        "specificity": wilson(tn, tn + fp, "records without the condition"),
        "ppv": wilson(tp, tp + fp, "records at or above the cut-off"),
        "npv": wilson(tn, tn + fn, "records below the cut-off"),
        "accuracy": wilson(tp + tn, len(truth)),
        "fisher_p": fisher,
    }


def _calibration(scores: FloatArray, truth: Truth, are_chances: bool) -> Measures:
    if not are_chances:
        return dict.fromkeys(CALIBRATION, Estimate(reason="The score is not a probability."))
    found = (calibration.brier(scores, truth), *calibration.hosmer_lemeshow(scores, truth))
    return dict(zip(CALIBRATION, found, strict=True))


def _base_rates(found: Estimate, cleared: Estimate, prevalences: Sequence[float]) -> list[Metrics]:
    """Each range takes sensitivity and specificity both at one end of their intervals."""
    if found.value is None or cleared.value is None:
        return []
    ends = {"": "value", "_low": "low", "_high": "high"}
    rows = []
    for prevalence in prevalences:
        row = {"prevalence": prevalence}
        for suffix, end in ends.items():
            shares = outcomes(getattr(found, end), getattr(cleared, end), prevalence)
            row |= {name + suffix: getattr(shares, name) for name in ("ppv", "npv", "accuracy")}
        rows.append(
            row | {"accuracy_if_everyone": prevalence, "accuracy_if_nobody": 1 - prevalence}
        )
    return rows


def _cautions(figures: Metrics, area: Estimate, cutoff_is_fitted: bool) -> list[str]:
    if area.value is None:
        return []
    applies = {
        f"Fewer than {SMALL_GROUP} records have the condition, or lack it, so the intervals are "
        "rough.": min(figures["present"], figures["absent"]) < SMALL_GROUP,
        "The ROC area's interval has no width here, which overstates how sure it is.": (
            area.low == area.high
        ),
        "Higher scores go with not having the condition. Check the state and the score's "
        "direction.": area.value < 0.5,
        "The cut-off was chosen on these same records, which flatters sensitivity and "
        "specificity.": cutoff_is_fitted,
    }
    return [caution for caution, applied in applies.items() if applied]
