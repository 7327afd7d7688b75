from fractions import Fraction

import pytest

from elicitation.maths.settings import MethodSettings
from variables.maths.consensus import (
    Placement,
    RankingRound,
    TeamDecisions,
    VariableConsensus,
    VariableStatus,
    summarise_variables,
)
from variables.maths.definitions import Category
from variables.maths.selection import select_variables

RISK, JUDGEMENT, SIGN, TREATMENT = Category


def round_of(*people, panel_size=10, submitted=None):
    """Each person is {category: variables from the top}, with one letter per variable."""
    placements = [
        Placement(f"P{number}", variable, category, 10 * position)
        for number, lists in enumerate(people)
        for category, variables in lists.items()
        for position, variable in enumerate(variables)
    ]
    return RankingRound(placements, MethodSettings(), panel_size, submitted)


@pytest.mark.parametrize(
    ("risk", "sign", "status"),
    [(9, 0, "agreed"), (8, 2, "contested"), (3, 3, "contested"), (5, 0, "dropped")],
)
def test_boundaries_are_exact(risk, sign, status):
    round_ = round_of(*[{RISK: "a"}] * risk, *[{SIGN: "a"}] * sign, submitted=10)
    result = summarise_variables([round_])["a"]
    assert (result.category, result.share, result.status) == (RISK, Fraction(risk, 10), status)


@pytest.mark.parametrize(
    ("people", "panel", "status"), [(2, 10, "contested"), (2, 2, "agreed"), (1, 1, "agreed")]
)
def test_agreement_needs_a_quorum_or_all_of_a_small_panel(people, panel, status):
    round_ = round_of(*[{RISK: "a"}] * people, panel_size=panel)
    assert summarise_variables([round_])["a"].status == status


def test_the_score_follows_from_renumbered_ranks():
    result = summarise_variables([round_of({RISK: "a"}, {RISK: "bac"}, {RISK: "ba"})])["a"]
    # Ranks 1, 0.5 and 0: P90 is 0.9 and P10 is 0.1.
    assert (result.median, result.ipr, result.score) == (0.5, Fraction(4, 5), Fraction(3, 10))


def test_someone_who_placed_both_duplicates_counts_once_at_the_higher_position():
    tidying = TeamDecisions(merges={"d": "e", "e": "a"}, declined={"x"})
    results = summarise_variables([round_of({RISK: "dbxac"})], tidying)
    assert {name: r.median for name, r in results.items()} == {"a": 1, "b": 0.5, "c": 0}
    assert results["a"].counts == (1, 0, 0, 0)


def test_an_accepted_suggestion_is_contested_until_the_panel_has_seen_it():
    first, tidying = round_of({RISK: "as"}, {RISK: "a"}, {RISK: "a"}), TeamDecisions(accepted={"s"})
    assert summarise_variables([first], tidying)["s"].status is VariableStatus.CONTESTED
    second = round_of(*[{RISK: "as"}] * 3)
    assert summarise_variables([first, second], tidying)["s"].status is VariableStatus.AGREED


def test_an_agreed_variable_keeps_its_category_and_takes_its_new_rank():
    first = round_of(*[{RISK: "abc"}] * 3)
    results = summarise_variables([first, round_of({RISK: "ba"}, {SIGN: "a"}, {SIGN: "a"})])
    assert (results["a"].category, results["a"].status, results["a"].median) == (RISK, "agreed", 0)
    assert results["c"] == summarise_variables([first])["c"]


def result(name, tenths, category=RISK, status=VariableStatus.AGREED):
    return VariableConsensus(name, category, (), 1, Fraction(tenths, 10), Fraction(0), status)


RESULTS = [
    *(result(name, tenths) for name, tenths in zip("abcde", (9, 5, 5, 2, 1), strict=True)),
    result("t", 10, TREATMENT),
    result("u", 0, TREATMENT),
    result("x", 10, status=VariableStatus.CONTESTED),
]


def test_the_top_go_forward_with_ties_treatments_and_serious_conditions():
    selection = select_variables(RESULTS, MethodSettings(max_variables=2), serious={"e", "x"})
    assert set(selection) == set("abcetu")
