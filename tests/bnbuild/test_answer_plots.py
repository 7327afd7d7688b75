"""What a table's page shows of the answers. Every answer here is simulated."""

import numpy as np
import pytest

from bnbuild.maths.answer_plots import answer_plot
from bnbuild.maths.network import Node
from variables.maths.definitions import Category, Definition

VARIABLE = Definition("Fall", Category.RISK)


def strip_of(percents, fitted, outliers=0, **options):
    node = Node("Fall", VARIABLE.states, (), np.array([1 - fitted / 100, fitted / 100]))
    stored = [{"shares": [100 - percent, percent]} for percent in percents]
    [strip] = answer_plot(VARIABLE, node, {}, node.table, stored, outliers, **options).strips
    return strip


def marked(strip):
    return [round(percent, 6) for percent, is_outlier in strip.dots if is_outlier]


def test_the_mean_is_that_of_the_log_odds():
    # Odds of 1/9, 1/3 and 1 have a geometric mean of 1/3.
    assert strip_of([10, 25, 50], 20).mean == pytest.approx(25)
    assert 0 < strip_of([0, 1, 2], 1).mean < 1


def test_two_answers_show_no_mean_and_no_spread():
    strip = strip_of([10, 50], 20)
    assert (strip.fitted, strip.mean, strip.dots) == (20, None, ())


@pytest.mark.parametrize(("count", "expected"), [(0, []), (1, [1]), (2, [1, 60])])
def test_as_many_are_marked_as_the_fit_counted_furthest_first(count, expected):
    # From 20%, 1% is 3.2 away in log-odds and 60% is 1.8.
    assert marked(strip_of([60, 20, 1, 22], 20, count)) == expected


def test_a_published_row_does_not_make_the_majority_outliers():
    assert marked(strip_of([40, 45, 50, 50, 2], 2, 1, follows_panel=False)) == [2]
