import numpy as np
import pytest

from bnbuild.maths.network import Network, Node
from validation.maths.comparison import ValidatorSummary, compare, leaders, overall
from validation.maths.targets import Target, targets_of


def compared(name, network, answers, category="judgement"):
    target = Target(name, category, ("yes",), ("yes",))
    return compare(target, {"yes": network}, [[answer] for answer in answers], fewest=3)


def test_percentiles_interpolate_between_the_answers():
    # P10 = 10 + 0.2 × 10 and P90 = 20 + 0.8 × 40.
    [row] = compared("A", 0.5, [60, 10, 20]).rows
    assert row.validators == ValidatorSummary(
        median=20, p10=12, p90=52, ipr=40, difference=30, within=True
    )


@pytest.mark.parametrize(("network", "within"), [(0.1 + 0.2, True), (0.3001, False)])
def test_floating_point_noise_does_not_put_a_figure_outside(network, within):
    assert compared("A", network, [30, 30, 30]).rows[0].validators.within is within


def test_two_answers_give_no_figures_and_no_verdict():
    comparison = compared("A", 0.5, [10, 20])
    assert (comparison.rows[0].validators, comparison.validators_present) == (None, None)
    assert overall([[comparison]], 15).passed is None


def test_shares_that_total_99_are_rescaled():
    target = Target("A", "judgement", ("a", "b", "c"), ("b", "c"))
    comparison = compare(target, {"a": 0.5, "b": 0.3, "c": 0.2}, [[49.5, 49.5, 0]], fewest=1)
    assert [row.validators.difference for row in comparison.rows] == [0, -20, 20]
    assert (comparison.network_present, comparison.validators_present) == (50, 50)


@pytest.mark.parametrize(("mark", "passed"), [(15, True), (14.99, False)])
def test_a_mean_difference_equal_to_the_pass_mark_passes(mark, passed):
    scenarios = [[compared("A", 0.57, [47] * 3)], [compared("A", 0.07, [27] * 3)]]
    result = overall(scenarios, mark)
    assert (result.mean_difference, result.passed, result.within) == (15, passed, 0)


def test_leaders_are_counted_apart_for_factors_and_treatments():
    scenario = [
        compared("A", 0.6, [30] * 3),
        compared("B", 0.2, [30] * 3),
        compared("Unjudged", 0.9, []),
        compared("T", 0.4, [70] * 3, "treatment"),
        compared("U", 0.5, [60] * 3, "treatment"),
    ]
    assert leaders(scenario, "judgement").validators == ("A", "B")
    result = overall([scenario, scenario[:1]], 15)
    assert (result.factors, result.treatments) == ((1, 1), (0, 1))


def test_a_factor_that_most_patients_have_is_still_asked_as_yes():
    node = Node("Strain", ("no", "yes"), (), np.array([0.2, 0.8]), "judgement", normal=1)
    assert targets_of(Network((node,)))[0].states == ("yes",)
