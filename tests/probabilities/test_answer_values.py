import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import truncnorm

from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Range, Shares, read_value
from probabilities.maths.summary import screen
from probabilities.wording import answer_text, ask, named_figure, scale
from tests.probabilities.examples import variable
from variables.maths.definitions import Category, Definition, Kind

PAIN = variable("Pain", 4, kind=Kind.RANKED)


@pytest.mark.parametrize("percents", [(33, 33, 33), (101 / 3,) * 3])
def test_shares_that_total_99_to_101_are_rescaled(percents):
    shares = Shares.parse(variable("Age", 3), percents)
    assert shares.proportions == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("percents", "cause"),
    [((50, 30), "total 80"), ((110, -10), "not -10"), ((np.nan, 1), "not nan"), ((100,), "not 1")],
)
def test_other_shares_are_refused_with_the_cause(percents, cause):
    with pytest.raises(InputError, match=cause):
        Shares.parse(variable("Trauma"), percents)


@pytest.mark.parametrize(
    "numbers", [(0, 0, 20), (100, 40, 100), (50, 16, 85), (40, 10, 88), (26, 24, 27)]
)
def test_a_range_gives_scipys_truncated_normal_even_at_the_ends_of_the_scale(numbers):
    mode, low, high = numbers

    def normal(sd):
        return truncnorm(-mode / sd, (100 - mode) / sd, mode, sd)

    sd = brentq(lambda sd: np.ptp(normal(sd).ppf([0.1, 0.9])) - (high - low), 0.1, 500)
    expected = np.diff(normal(sd).cdf([0, 25, 50, 75, 100]))
    assert Range(*numbers).as_shares(4).proportions == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        ((9, 20, 40), "must reach"),
        ((30, 40, 20), "above the high end"),
        ((101, 80, 100), "from 0 to 100"),
    ],
)
def test_an_unusable_range_is_refused_with_the_cause(numbers, cause):
    with pytest.raises(InputError, match=cause):
        Range.parse(PAIN, *numbers)


def test_a_measured_variable_is_read_through_its_cut_points():
    weeks = variable("Duration", 4, kind=Kind.RANKED, cut_points=(0, 2, 6, 12, 52))
    assert Range.parse(weeks, 4, 1, 32 / 2) == Range(37.5, 12.5, 77.5)


def test_a_wide_range_is_accepted_and_from_80_it_is_flat():
    pain = variable("Pain", 3, kind=Kind.RANKED, cut_points=(0, 3.5, 6.5, 10))
    wide = Range.parse(pain, 5, 1, 8)
    assert (wide.low, wide.high) == pytest.approx((100 / 10.5, 200 / 3 + 150 / 10.5))
    for numbers in ((10, 10, 90), (100, 0, 100)):
        assert Range.parse(PAIN, *numbers).as_shares(4).proportions == (0.25,) * 4


@pytest.mark.parametrize(
    ("unit", "asked", "said"),
    [
        ("0 (none) to 10 (worst)", "0 (none) to 10 (worst)", "4 out of 10;"),
        ("NRS 0–10", "NRS 0–10", "4 out of 10;"),
        ("weeks", "0 to 10 weeks", "4 weeks;"),
        ("×10^9/L", "0 to 10 ×10^9/L", "4 ×10^9/L;"),
        ("", "0 to 10", "4;"),
    ],
)
def test_a_unit_that_names_the_scale_is_not_put_after_a_figure(unit, asked, said):
    pain = variable("Pain", 2, kind=Kind.RANKED, cut_points=(0, 5, 10), unit=unit)
    assert scale(pain) == f"The scale is {asked}."
    assert answer_text(pain, read_value(pain, {"range": [4, 1, 8]})).startswith(
        f"Most likely {said}"
    )


def screened(*percents):
    screening = screen([Shares((1 - p / 100, p / 100)) for p in percents], MethodSettings())
    return [p for p, out in zip(percents, screening.dropped, strict=True) if out], screening.camp


@pytest.mark.parametrize(
    ("percents", "dropped", "camp"),
    [
        ((10, 10, 10, 90), [], False),
        ((10, 10, 10, 10, 90), [90], False),
        ((50, 50, 50, 50, 67), [], False),  # The fence is 0.75 log-odds: 67.9%.
        ((50, 50, 50, 50, 69), [69], False),
        ((10,) * 10 + (90, 90), [90, 90], False),
        ((10,) * 9 + (88, 90, 91), [], True),
        ((10,) * 6 + (90,) * 6, [], True),
        ((0.001, 0.001, 0.001, 0.001, 0), [], False),
    ],
)
def test_far_answers_are_dropped_unless_they_are_a_camp(percents, dropped, camp):
    assert screened(*percents) == (dropped, camp)


def test_ranges_are_screened_on_the_most_likely_value_and_the_fence_itself_is_inside():
    answers = [Range(mode, 20, 50) for mode in (*[30] * 7, 37.5, 22)]
    assert screen(answers, MethodSettings()).dropped == (False,) * 8 + (True,)


@pytest.mark.parametrize(
    ("states", "asked"),
    [
        (("present", "absent"), "present"),
        (("absent", "present"), "present"),
        (("Positive", "Negative"), "Positive"),
        (("raised", "not raised"), "raised"),
        (("left", "right"), "right"),
    ],
)
def test_two_states_are_asked_by_the_one_that_means_having_it(states, asked):
    sign = Definition("Sign", Category.SIGN, states=states)
    assert ask(sign, "") == f"To how many of them does “Sign: {asked}” apply?"
    stored = {"shares": [20 if state == asked else 80 for state in states]}
    assert answer_text(sign, read_value(sign, stored)) == f"{asked}: 20 in 100"


def test_yes_is_named_only_where_there_are_other_figures():
    fever = Definition("Fever", Category.SIGN)
    assert answer_text(fever, read_value(fever, {"shares": [80, 20]})) == "20 in 100"
    assert named_figure("yes", "20 in 100", is_alone=False) == "yes: 20 in 100"


def test_a_treatments_stored_answer_keeps_those_who_improve_in_its_second_state():
    drug = Definition("Drug", Category.TREATMENT, states=("pain", "no pain"))
    assert answer_text(drug, read_value(drug, {"shares": [30, 70]})) == "70 in 100 improve"


@pytest.mark.parametrize("stored", [{"shares": [9, 20, 30, 40]}, {"range": [40, 12.5, 80]}])
def test_an_answer_gives_back_the_figures_that_were_typed(stored):
    assert read_value(PAIN, stored).to_json() == stored
