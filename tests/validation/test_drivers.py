from math import log
from random import Random

import numpy as np
import pytest
from scipy.special import expit

from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network, Node
from probabilities.maths.questions import determining_questions
from structure.maths.graph import Structure
from validation.maths.changes import changes
from validation.maths.drivers import Asked, drivers
from validation.maths.patients import draw_patient, draw_patients
from variables.maths.definitions import Category, Definition


def binary(name, parents, yes, category="", serious=False):
    table = np.stack([1 - np.array(yes), np.array(yes)], axis=-1)
    return Node(name, ("no", "yes"), parents, table, category, serious=serious)


def additive(logits):
    """From the log-odds of A, of B, and of the sign with neither, A alone and B alone."""
    a, b, none, with_a, with_b = logits
    sign = [[none, with_b], [with_a, with_a + with_b - none]]
    nodes = binary("A", (), expit(a)), binary("B", (), expit(b))
    return Network((*nodes, binary("S", ("A", "B"), expit(sign))))


def test_an_unasked_rows_slope_goes_to_the_questions_behind_it():
    kinds = {"A": Category.JUDGEMENT, "B": Category.RISK, "S": Category.SIGN}
    variables = tuple(Definition(*pair) for pair in kinds.items())
    structure = Structure(variables, frozenset({("A", "S"), ("B", "S")}))
    asked = [q for name in kinds for q in determining_questions(structure, name)]
    logits, findings = np.array([-1, -0.5, -2, 0.5, -1.0]), {"B": "yes", "S": "yes"}

    def posterior(step):
        return query(Engine(additive(logits + step)), findings)["A"]["yes"]

    slopes = [(posterior(step) - posterior(-step)) / 2e-6 for step in 1e-6 * np.eye(5)]
    expected = {q: 100 * log(2) * s for q, s in zip(asked, slopes, strict=True) if abs(s) > 1e-6}
    found = drivers(Engine(additive(logits)), findings, ("A", "yes"), Asked(structure, asked))
    assert {driver.question: driver.points for driver in found} == pytest.approx(expected)


def test_a_patients_causes_are_drawn_given_their_condition():
    network = Network((binary("Fall", (), 0.1), binary("Break", ("Fall",), [0.0001, 0.0009])))
    engine, chance = Engine(network), Random(1)
    falls = [draw_patient(engine, {"Break": "yes"}, chance)["Fall"] for _ in range(400)]
    assert falls.count("yes") == pytest.approx(200, abs=30)  # By Bayes' rule, half of them.


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_serious_condition_is_among_even_two_patients(seed):
    nodes = [binary("Rare", (), 1e-6, "judgement", serious=True)]
    nodes += [binary(name, (), 0.5, "judgement") for name in "ABC"]
    nodes += [binary(f"{node.name} sign", (node.name,), [0, 1], "sign") for node in nodes]
    patients = draw_patients(Network(tuple(nodes)), 2, seed)
    assert sorted(patient["Rare sign"] for patient in patients) == ["no", "yes"]
    assert patients == draw_patients(Network(tuple(nodes)), 2, seed)


def test_reordering_a_tables_causes_is_no_change():
    roots, yes = (binary("A", (), 0.5), binary("B", (), 0.5)), np.array([[0.1, 0.2], [0.3, 0.4]])
    before = Network((*roots, binary("S", ("A", "B"), yes)))
    after = Network((*roots, binary("S", ("B", "A"), yes.T)))
    assert changes(before, after, {name: name for name in "ABS"}).tables == []
