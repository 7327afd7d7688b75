import csv
import json

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from tests.shared import shared
from validation.maths.accuracy import roc
from validation.maths.accuracy.estimates import wilson
from validation.maths.accuracy.evaluation import compare, evaluate, outcomes
from validation.maths.accuracy.predictions import PatientPredictions, confusion


def sample(n=300, seed=1):
    random = np.random.default_rng(seed)
    chances = random.uniform(0.05, 0.95, n).round(1).clip(0.05, 0.95)
    return chances, random.random(n) < chances


def test_the_published_base_rate_table_is_reproduced():
    rows = list(csv.DictReader(shared("cases/base-rates.csv").read_text().splitlines()))
    assert rows
    for row in rows:
        found = outcomes(
            *(float(row[k]) / 100 for k in ("sensitivity", "specificity", "prevalence"))
        )
        expected = [float(row["ppv"]), float(row["npv"])]
        assert [100 * found.ppv, 100 * found.npv] == pytest.approx(expected, abs=1.2)


def test_the_chest_pain_figures_are_reproduced():
    scores = np.r_[np.linspace(1, 1.9, 89), 2, 2.05, 2.1, np.linspace(2.17, 3, 8)]
    found = evaluate(scores, np.arange(100) >= 92, cutoff=2)
    assert (found["true_positives"], found["false_positives"], found["auc"]) == (8, 3, 1)
    assert found["fisher_p"] == pytest.approx(8.87e-10, rel=1e-3, abs=0)
    assert found["logistic_chi2"] == pytest.approx(55.8, abs=0.05)
    assert found["logistic_p"] == pytest.approx(8.21e-14, rel=1e-2, abs=0)
    assert (found["youden_cutoff"], found["logistic_midpoint"]) == pytest.approx((2.17, 2.135))
    assert found["logistic_slope"] is found["brier"] is None


def test_the_measures_equal_scikit_learns_and_scipys():
    chances, truth = sample()
    found = evaluate(chances, truth)
    false, true, cutoffs = metrics.roc_curve(truth, chances, drop_intermediate=False)
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(truth, chances))
    assert found["brier"] == pytest.approx(metrics.brier_score_loss(truth, chances))
    assert found["cutoff"] == cutoffs[np.argmax(true - false)]
    assert np.allclose(found["roc"], np.c_[false, true])
    tn, fp, fn, tp = metrics.confusion_matrix(truth, chances >= found["cutoff"]).ravel()
    pairs = {"sensitivity": (tp, fn), "specificity": (tn, fp), "ppv": (tp, fp), "npv": (tn, fn)}
    for name, (right, wrong) in pairs.items():
        ends = stats.binomtest(right, right + wrong).proportion_ci(method="wilson")
        ours = [found[name + end] for end in ("", "_low", "_high")]
        assert ours == pytest.approx([right / (right + wrong), *ends])
    fit = LogisticRegression(C=1e12, tol=1e-10).fit(chances[:, None], truth)
    gain = metrics.log_loss(truth, [truth.mean()] * 300) - metrics.log_loss(
        truth, fit.predict_proba(chances[:, None])
    )
    assert found["logistic_chi2"] == pytest.approx(600 * gain)
    assert found["logistic_midpoint"] == pytest.approx(-fit.intercept_[0] / fit.coef_[0, 0], 1e-5)


def test_delong_equals_the_formula_over_every_pair():
    first, truth = sample()
    second = (first + np.random.default_rng(2).normal(0, 0.3, 300)).round(1)
    wins = np.array([np.sign(s[truth, None] - s[~truth]) / 2 + 0.5 for s in (first, second)])
    spread = np.cov(wins.mean(2)) / truth.sum() + np.cov(wins.mean(1)) / (~truth).sum()
    ours = roc.area(first, truth)
    ends = stats.norm.interval(0.95, wins[0].mean(), spread[0, 0] ** 0.5)
    assert (ours.low, ours.high) == pytest.approx(ends)
    z = (wins[0] - wins[1]).mean() / (spread.trace() - 2 * spread[0, 1]) ** 0.5
    assert compare(first, second, truth)["p"] == pytest.approx(2 * stats.norm.sf(abs(z)))


def test_hosmer_lemeshow_equals_pearsons_sum_over_the_groups():
    truth = np.r_[np.arange(50) < 15, np.arange(50) < 35]
    found = evaluate(np.repeat([0.2, 0.8], 50), truth)
    expected = stats.chisquare([15, 35, 35, 15], [10, 40, 40, 10], ddof=1)
    assert (found["hosmer_lemeshow_chi2"], found["hosmer_lemeshow_p"]) == pytest.approx(expected)


def test_groups_that_only_touch_have_the_limit_of_the_likelihood():
    found = evaluate(np.array([1.0, 2, 2, 3]), np.array([False, False, True, True]))
    assert (found["logistic_chi2"], found["logistic_midpoint"]) == pytest.approx((4 * np.log(2), 2))


def test_a_wild_score_on_the_expected_side_leaves_the_slope_alone():
    truth = np.r_[np.arange(50) < 15, np.arange(50) < 35, True]
    found = evaluate(np.r_[np.repeat([0.0, 1], 50), 999999999], truth)
    assert found["logistic_slope"] == pytest.approx(np.log(35 * 35 / (15 * 15)))


@pytest.mark.parametrize(
    ("count", "total", "ends"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_wilson_intervals_equal_those_in_newcombe_1998(count, total, ends):
    found = wilson(count, total)
    assert (found.low, found.high) == pytest.approx(ends, abs=5e-5)


@pytest.mark.parametrize("truth", [[], [True], [False] * 5, [True, False, False]])
def test_too_few_patients_give_a_reason_for_each_missing_figure(truth):
    found = evaluate(np.full(len(truth), 0.5), np.array(truth, dtype=bool))
    json.dumps(found, allow_nan=False)
    missing = {k for k, v in found.items() if v is None and not k.endswith(("_low", "_high"))}
    assert {"auc", "fisher_p"} <= missing == set(found["reasons"])


def test_the_confusion_matrix_equals_scikit_learns():
    random = np.random.default_rng(3)
    chances, actual = random.dirichlet([1] * 3, 90), random.integers(3, size=90)
    found = confusion(PatientPredictions(np.ones(90, bool), chances, actual, 0, 0), "abc")
    named = chances.argmax(1)
    assert found["matrix"] == metrics.confusion_matrix(actual, named).tolist()
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(actual, named, average="macro"))


def test_a_thousand_people_are_counted_as_by_hand():
    assert outcomes(0.76, 0.75, 0.12).people(1000) == (91, 29, 220, 660)
