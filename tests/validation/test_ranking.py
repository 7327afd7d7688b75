import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score, roc_curve

from tests.validation.test_comparison import compared
from validation.maths.comparison import compare, overall, rank_correlation, roc
from validation.maths.targets import Target


@pytest.mark.parametrize("seed", range(10))
def test_figures_with_ties_equal_scipys_and_scikit_learns(seed):
    first, second = np.random.default_rng(seed).integers(0, 8, (2, 40)).tolist()
    assert rank_correlation(first, second) == pytest.approx(spearmanr(first, second)[0], abs=1e-12)
    truth = [value > 4 for value in second]
    found = roc(first, truth)
    assert found.area == pytest.approx(roc_auc_score(truth, first), abs=1e-12)
    expected = roc_curve(truth, first, drop_intermediate=False)[:2]
    assert np.transpose(found.curve) == pytest.approx(np.array(expected))


def test_too_few_cases_give_no_figure():
    assert rank_correlation([1, 2, 3, 4], [1, 2, 3, 4]) is None
    assert rank_correlation([1, 2, 3, 4, 5], [2] * 5) is None
    assert roc([1, 2, 3], [True, False, False]).area is None
    assert roc([], []).area is None


def test_a_median_of_exactly_50_is_absent_and_treatments_are_left_out():
    figures = [(0.9, 50), (0.1, 10), (0.5, 51), (0.95, 90)]
    scenarios = [[compared("A", ours, [theirs] * 3)] for ours, theirs in figures]
    scenarios[0].append(compared("T", 0.01, [99] * 3, "treatment"))
    assert overall(scenarios, 15).roc.area == 3 / 4


def test_a_lone_factors_states_are_rival_diagnoses():
    target = Target("Cause", "judgement", ("a", "b", "c"), ("b", "c"))
    scenarios = [
        [compare(target, {"a": 0.6, "b": 0.3, "c": 0.1}, [answer], fewest=1)]
        for answer in ([70, 20, 10], [20, 70, 10])
    ]
    result = overall(scenarios, 15)
    assert (result.factors, result.roc.present, result.roc.absent) == ((1, 2), 2, 4)
