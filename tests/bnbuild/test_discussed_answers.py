"""People who have seen one another's figures are not independent. The answers are simulated."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from bnbuild.maths.build import build_network
from bnbuild.maths.fitting.model import fit, table_errors
from bnbuild.maths.fitting.observations import gather
from bnbuild.maths.uncertainty import table_draws
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Question, RowAnswer, Shares, latest_of
from structure.maths.graph import Structure
from tests.probabilities.examples import family, variable
from tests.probabilities.examples import said as row
from variables.maths.definitions import Category, Definition

NAMES = "ABCDEF"
STRUCTURE = Structure(tuple(Definition(name, Category.JUDGEMENT) for name in NAMES), ())


def said(name, log_odds, number=1, discussed=False):
    return [
        RowAnswer(f"R{number}P{who}", Question(name), Shares((1 - p, p)), number, discussed)
        for who, p in enumerate(expit(log_odds).tolist())
    ]


def fitted(answers):
    return fit(STRUCTURE, latest_of(answers), MethodSettings())


def sd(model, name):
    loadings = table_errors(model)[name].loadings.values()
    return np.sqrt(sum((each**2).sum() for each in loadings))


@pytest.mark.parametrize(
    ("earlier", "worth", "least"),
    # Alone, 7 count as 7 / (1 + 6 × 0.5) = 1.75. The variance of -2, -1 and 0 is 1.
    [([], 1.75, 0), ([-2, -1, 0], 3, 1 / 3)],
)
def test_a_discussion_is_worth_the_answers_that_it_began_with(earlier, worth, least):
    answers = latest_of(said("A", earlier) + said("A", [1] * 7, 2, discussed=True))
    seen = gather(STRUCTURE, answers, MethodSettings()).observations["A"]
    assert seen.worth.sum() == pytest.approx(worth)
    assert seen.least_variance == pytest.approx([least] * 7)


@pytest.mark.parametrize("agreed_on", ["A", NAMES])
def test_new_agreement_moves_the_figure_but_not_its_interval_or_the_noise(agreed_on):
    rng = np.random.default_rng(0)
    first = [answer for name in NAMES for answer in said(name, rng.normal(-1, 1, 8))]
    again = {name: rng.normal(-2, 0.05, 8) for name in agreed_on}
    before = fitted(first)
    after = fitted(first + [a for name in again for a in said(name, again[name], 2, True)])
    fresh = fitted(
        [a for a in first if a.question.variable not in again]
        + [a for name in again for a in said(name, again[name], 2)]
    )
    assert after.tables["A"].table[1] == pytest.approx(expit(-2), abs=0.015)
    assert sd(after, "A") > max(0.95 * sd(before, "A"), sd(fresh, "A"))
    assert after.people.noise > max(0.95 * before.people.noise, fresh.people.noise)


def test_a_discussion_replaces_a_question_s_answers_if_half_as_many_answer():
    first = said("A", [-1] * 6)
    assert {a.round for a in latest_of(first + said("A", [1] * 3, 2, True))} == {2}
    assert latest_of(first + said("A", [1] * 2, 2, True)) == first
    asked_again = said("A", [0] * 2, 3)
    assert latest_of(first + said("A", [1] * 4, 2, True) + asked_again) == first + asked_again


@pytest.mark.parametrize("again", [(80, 81, 82, 83, 84), (80, 81, 83, 84)])
def test_a_discussion_after_a_unanimous_round_is_not_taken_for_slips(again):
    structure, cause = family(variable("Y"), variable("A")), {"A": "yes"}
    rows = ("A", {}, 0.2), ("Y", {}, 0.1), ("Y", cause, 0.7)
    first = [a for name, given, p in rows for a in row(structure, name, given, *[p] * len(again))]
    second = row(structure, "Y", cause, *np.array(again) / 100)
    answers = [replace(a, round=1) for a in first]
    answers += [replace(a, round=2, discussed=True) for a in second]
    build = build_network(structure, latest_of(answers), MethodSettings())
    drawn = table_draws(build.network, build.uncertainty)["Y"][1, 1]
    # The answers' range, and half of the five points to which people round.
    assert np.percentile(drawn, [5, 95]) == pytest.approx([0.8, 0.84], abs=0.025)
