from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elicitation.maths.settings import MethodSettings
from probabilities.maths.questions import core_questions
from structure.maths.consensus import LinkRating, RatingRound, judge_cell, summarise_cells
from structure.maths.cost import Cost, cost_of, link_costs
from structure.maths.graph import Link
from structure.maths.selection import chance_of_change, select_links, structure_of
from variables.maths.definitions import Category, Definition, Kind

LINK = Link("A", "B")


@st.composite
def networks(draw):
    variables = []
    for name in "ABCDE":
        states = tuple("wxyz"[: draw(st.integers(2, 4))])
        kind = draw(st.sampled_from([Kind.LABELLED, Kind.RANKED]))
        category = draw(st.sampled_from(list(Category)[:3]))
        normal = draw(st.integers(0, len(states) - 1))
        variables.append(Definition(name, category, kind, states, normal))
    for name in (draw(st.sampled_from(["Usual care", "usual care", "Rest"])), "Surgery"):
        variables.append(Definition(name, Category.TREATMENT))
    pairs = [Link(a.name, b.name) for a, b in combinations(variables, 2)]
    return variables, draw(st.sets(st.sampled_from(pairs)))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(networks())
def test_the_count_is_the_number_of_core_questions_that_stage_3_asks(network):
    variables, links = network
    selection = select_links(variables, [], MethodSettings(), overrides=dict.fromkeys(links, True))
    cost = cost_of(variables, links)
    assert cost.questions == len(core_questions(structure_of(variables, selection)))
    assert cost.lost == len(selection.discarded)


def test_a_second_cause_costs_its_own_question_its_effect_and_the_two_together():
    variables = [Definition(name, Category.RISK) for name in "ABC"]
    assert link_costs(variables, [LINK])(Link("C", "B")) == Cost(1, -1, 3, 1.5)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(networks())
def test_a_links_cost_is_what_it_adds_to_the_whole_structures(network):
    variables, links = network
    for link in (Link(a.name, b.name) for a, b in combinations(variables, 2)):
        whole = cost_of(variables, links | {link}) - cost_of(variables, links - {link})
        assert link_costs(variables, links)(link) == whole


@pytest.mark.parametrize(
    ("counts", "voters", "stakes"),
    [
        ((2, 0, 0, 1), 3, Fraction(13, 35)),  # Beta-binomial(3, 2, 3) is 10, 12, 9, 4 in 35.
        ((1, 0, 0, 2), 3, Fraction(13, 35)),
        ((0, 0, 1, 2), 3, Fraction(5, 35)),  # Beta-binomial(3, 4, 1) is 1, 4, 10, 20 in 35.
        ((2, 0, 0, 2), 4, Fraction(1, 2)),
    ],
)
def test_a_links_stakes_are_the_chance_that_the_majority_goes_the_other_way(counts, voters, stakes):
    assert chance_of_change(judge_cell(LINK, counts, MethodSettings(), voters), 2, voters) == stakes


@pytest.mark.parametrize(
    ("present", "counts", "hidden"), [(5, (0, 0, 5, 1), True), (3, (1, 0, 3, 2), False)]
)
def test_a_room_cannot_subtract_its_votes_to_find_a_lone_absentees_score(present, counts, hidden):
    method = MethodSettings(carry_absentees=True)
    first = RatingRound([LinkRating(str(n), LINK, 3 * (n % 2)) for n in range(6)], method, 6)
    votes = [LinkRating(str(n), LINK, 2) for n in range(present)]
    room = RatingRound(votes, method, 6, smallest_group=3, saw_own_counts=True)
    cell = summarise_cells([first, room])[LINK]
    assert (cell.counts, cell.hidden) == (counts, hidden)
