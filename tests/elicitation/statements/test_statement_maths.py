from fractions import Fraction

import pytest

from elicitation.maths.settings import MethodSettings
from elicitation.statements.maths import RAND, Scale, figures_of


def figures(scores, scale=RAND, unsure=0, **settings):
    counts = [scores.count(score) for score in scale.scores]
    return figures_of(scale, counts, unsure, MethodSettings(**settings), panel_size=9)


def test_the_rand_manuals_ipras_is_reproduced():
    found = figures([7, 7, 7, 7, 8, 8, 8, 8, 8])
    assert (found.p30, found.p70, found.ipras) == (7, 8, Fraction("6.1"))


def test_a_split_panel_is_in_disagreement():
    found = figures([1, 1, 2, 2, 5, 8, 9, 9, 9])
    assert (found.p70 - found.p30, found.ipras) == (Fraction("6.6"), Fraction("2.8"))
    assert found.disagreement


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([6, 6, 7, 7], "appropriate"),
        ([6, 6, 6, 7], "uncertain"),
        ([3, 3, 4, 4], "uncertain"),
        ([3, 3, 3, 4], "inappropriate"),
        ([1, 1, 1, 1, 9, 9, 9, 9, 9], "uncertain"),
        ([9, 9], "uncertain"),
    ],
)
def test_a_verdict_needs_the_median_a_quorum_and_no_disagreement(scores, verdict):
    assert figures(scores).verdict == verdict


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({}, "accepted"),
        ({"statement_percent": 75.1}, "uncertain"),
        ({"statement_band": 1}, "uncertain"),
        ({"unsure": 1}, "uncertain"),
        ({"unsure": 1, "statement_counts_unsure": False}, "accepted"),
    ],
)
def test_percent_agreement_follows_its_settings(options, verdict):
    assert figures([3, 4, 5, 5], Scale(1, 5), **options).verdict == verdict
