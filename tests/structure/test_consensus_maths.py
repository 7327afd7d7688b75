from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elicitation.maths.settings import MethodSettings
from structure.maths.consensus import LinkRating, RatingRound, summarise_cells
from structure.maths.graph import Link, grid_cells
from variables.maths.definitions import Category

LINK = Link("Age", "Fracture")


def round_of(scores, panel_size=10, **method):
    """A score of "x" is outside that person's expertise."""
    ratings = [
        LinkRating(f"P{i}", LINK, None if score == "x" else score, outside_expertise=score == "x")
        for i, score in enumerate(scores)
    ]
    return RatingRound(ratings, MethodSettings(**method), panel_size)


def cell(*rounds):
    return summarise_cells(rounds)[LINK]


def test_the_grids_run_from_risk_to_judgement_to_signs_and_treatments():
    assert grid_cells(dict(zip("rjst", Category, strict=True))) == tuple(
        map(tuple, ["rj", "js", "jt"])
    )


def test_an_ipr_of_exactly_one_is_fixed_and_a_median_of_exactly_two_is_kept():
    result = cell(round_of([1, 2, 2, 2, 2, 3]))
    assert (result.status, result.kept, result.score) == ("fixed", True, Fraction(5, 3))


def test_no_answer_is_not_zero():
    assert cell(round_of([3, 3, 0, None, "x"])).counts == (1, 0, 0, 2)
    assert cell(round_of([None])).median is None


@pytest.mark.parametrize(("people", "panel", "kept"), [(2, 10, False), (3, 10, True), (1, 1, True)])
def test_a_link_needs_a_quorum_or_all_of_a_small_panel(people, panel, kept):
    result = cell(round_of([3] * people, panel))
    assert (result.kept, result.status) == (kept, "fixed" if kept else "open")


SPLIT = round_of([0, 0, 0, 0, 0, 0, 3, 3])


@pytest.mark.parametrize(("raters", "n", "median"), [(4, 4, 3), (3, 8, 0)])
def test_a_later_round_counts_if_at_least_half_as_many_rated(raters, n, median):
    result = cell(SPLIT, round_of([3] * raters))
    assert (result.n, result.median) == (n, median)


def test_a_fixed_cell_stays_fixed():
    assert cell(round_of([0, 0, 0]), round_of([3, 3, 3])).median == 0


def test_a_setting_counts_absentees_but_not_those_who_withdrew():
    assert cell(SPLIT, round_of([3, 3, 3, "x"], carry_absentees=True)).counts == (2, 0, 0, 5)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=2, max_size=14))
def test_raising_a_rating_never_loses_a_link(others):
    assert cell(round_of([*others, 3])).kept >= cell(round_of([*others, 2])).kept
