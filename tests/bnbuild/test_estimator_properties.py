"""What any estimator must satisfy, on seeded random families of any size."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import truncnorm

from bnbuild.maths.build import build_network
from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Range, RowAnswer, Shares
from probabilities.maths.questions import core_questions, determining_questions
from tests.probabilities.examples import family, priors, variable
from variables.maths.definitions import Kind

pytestmark = pytest.mark.parametrize("seed", range(12))
any_model = pytest.mark.parametrize("model", ["", "noisy-or", "logistic", "ranked"])


def random_family(rng, model):
    sizes = rng.integers(2, 5, rng.integers(1, 6))
    parents = [variable(f"X{i}", int(k), normal=int(rng.integers(k))) for i, k in enumerate(sizes)]
    if model == "ranked":
        child = variable("Y", int(rng.integers(3, 7)), kind=Kind.RANKED, model=model)
    else:
        child = variable("Y", int(rng.choice([2, 2, 3, 5])), model=model)
    return family(child, *parents)


def questions(structure):
    return [question for question in core_questions(structure) if question.variable == "Y"]


def index(structure, question):
    return tuple(structure[parent].states.index(state) for parent, state in question.given)


def any_shares(rng, structure):
    shares = softmax(rng.normal(0, rng.choice([0.2, 1, 3]), len(structure["Y"].states)))
    return Shares(tuple((shares + 1e-5) / (shares + 1e-5).sum()))


def panel(question, value, size):
    return [RowAnswer(f"P{number}", question, value) for number in range(size)]


def table(structure, answers):
    roots = [replace(a, round=2) for a in priors(structure)]
    build = build_network(structure, roots + answers, MethodSettings())
    return build.network["Y"].table


@any_model
def test_five_identical_shares_come_back_whatever_the_model(seed, model):
    rng = np.random.default_rng(seed)
    structure = random_family(rng, model)
    agreed = {q: any_shares(rng, structure) for q in questions(structure)}
    built = table(structure, [a for q, shares in agreed.items() for a in panel(q, shares, 5)])
    for question, shares in agreed.items():
        assert built[index(structure, question)] == pytest.approx(shares.proportions, abs=0.005)
        assert built[index(structure, question)] == pytest.approx(shares.proportions, rel=0.1)


def true_row(rng, structure, model):
    """The method's formulas, written row by row. Each row is its shares and an answer."""
    k = len(structure["Y"].states)
    parents = [structure[name] for name in structure.parents("Y")]
    draw = {
        "noisy-or": lambda: rng.dirichlet([3] + [0.7] * (k - 1)).cumsum(),
        "logistic": lambda: rng.normal(0, 1.5, k),
    }.get(model, lambda: rng.uniform(-15, 15))
    base = draw()
    effects = [[draw() for _ in parent.states] for parent in parents]

    def row(states):
        causes = [e[s] for e, s, p in zip(effects, states, parents, strict=True) if s != p.normal]
        if model == "noisy-or":
            shares = np.diff(np.prod([base, *causes], axis=0), prepend=0)
        elif model == "logistic":
            shares = softmax(base + sum(causes))
        else:
            centre = 50 + base + sum(causes)
            normal = truncnorm(-centre / 14, (100 - centre) / 14, centre, 14)
            shares = np.diff(normal.cdf(np.linspace(0, 100, k + 1)))
            if model == "ranges":
                return 0.98 * shares + 0.02 / k, Range(centre, *normal.ppf([0.1, 0.9]))
        return shares, Shares(tuple(shares))

    return row


@pytest.mark.parametrize("model", ["noisy-or", "logistic", "ranked", "ranges"])
def test_answers_that_follow_the_model_give_the_rows_nobody_was_asked(seed, model):
    rng = np.random.default_rng(seed)
    structure = random_family(rng, "ranked" if model == "ranges" else model)
    row = true_row(rng, structure, model)
    asked = determining_questions(structure, "Y")
    built = table(structure, [a for q in asked for a in panel(q, row(index(structure, q))[1], 5)])
    for states in rng.integers(built.shape[:-1], size=(15, built.ndim - 1)):
        assert built[tuple(states)] == pytest.approx(row(states)[0], abs=0.01)


@any_model
def test_one_person_who_reverses_their_answers_moves_no_row(seed, model):
    rng = np.random.default_rng(seed)
    structure = random_family(rng, model)
    agreed = {q: any_shares(rng, structure) for q in questions(structure)}
    clean = [a for q, shares in agreed.items() for a in panel(q, shares, 4 + seed % 3)]
    turned = [RowAnswer("Z", q, Shares(shares.proportions[::-1])) for q, shares in agreed.items()]
    assert np.abs(table(structure, clean + turned) - table(structure, clean)).max() <= 0.02


@any_model
def test_a_link_that_no_answer_bears_on_stops_the_build_and_is_named(seed, model):
    rng = np.random.default_rng(seed)
    structure = random_family(rng, model)
    usual = structure["X0"].states[structure["X0"].normal]
    asked = [q for q in determining_questions(structure, "Y") if dict(q.given)["X0"] == usual]
    with pytest.raises(InputError) as refusal:
        table(structure, [a for q in asked for a in panel(q, any_shares(rng, structure), 3)])
    [problem] = refusal.value.problems
    assert "X0 = " in problem and f"X0 = {usual}" not in problem


@any_model
def test_wild_answers_in_any_order_give_one_table_of_whole_rows_above_the_floor(seed, model):
    rng = np.random.default_rng(seed)
    structure = random_family(rng, model)
    certain = [Shares(tuple(row)) for row in np.eye(len(structure["Y"].states))]
    ranges = [Range(0, 0, 0), Range(100, 35, 100), Range(40, 30, 60)] * (model == "ranked")
    choices = [*certain, *ranges, *(any_shares(rng, structure) for _ in range(3))]
    answers = [
        RowAnswer(f"P{number}", question, choices[rng.integers(len(choices))])
        for question in questions(structure)
        for number in range(rng.integers(1, 8))
    ]
    built = table(structure, answers)
    assert np.abs(built.sum(axis=-1) - 1).max() <= 1e-9
    assert built.min() >= 1e-6
    turned = replace(structure, variables=structure.variables[::-1], links=structure.links[::-1])
    shuffled = [
        replace(answers[i], panellist=answers[i].panellist[::-1])
        for i in rng.permutation(len(answers))
    ]
    assert table(turned, shuffled) == pytest.approx(built, abs=1e-9)
