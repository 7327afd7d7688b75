import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from bnbuild.maths.build import build_network
from bnbuild.maths.network import Network, Node
from bnbuild.maths.rehearsal.run import coverage, error
from bnbuild.maths.rehearsal.simulation import SimulatedPanel, structure_of, three_layers
from bnbuild.maths.sampling import sample_patients
from bnbuild.maths.uncertainty import TableErrors, from_counts, from_errors, table_draws
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Question
from probabilities.maths.questions import core_questions
from tests.probabilities.examples import priors, said, treatment_study


def coin(yes):
    return Network((Node("A", ("no", "yes"), (), np.array([1 - yes, yes])),))


@pytest.fixture(scope="module")
def surgery():
    structure = treatment_study()
    answers = priors(structure) + said(structure, "Usual care", {}, 0.45, 0.55)
    answers += said(structure, "Usual care", {"Distress": "yes"}, 0.2, 0.25)
    answers += said(structure, "Surgery", {"Distress": "yes"}, 0.3, 0.35)
    answers += said(structure, "Surgery", {"Herniation": "yes"}, 0.8, 0.8)
    build = build_network(structure, answers, MethodSettings())
    draws = table_draws(build.network, json.loads(json.dumps(build.uncertainty)), 4000)
    return build, draws


def test_a_treatments_unasked_row_moves_with_usual_care(surgery):
    draws = surgery[-1]
    assert np.corrcoef(draws["Usual care"][0, 1], draws["Surgery"][0, 0, 1])[0, 1] > 0.05


@pytest.mark.parametrize(
    ("usual", "own"),
    [("yes no", "No Yes"), ("yes no", "same better"), ("same better", "yes no")],
)
def test_a_treatment_inherits_improving_however_its_states_are_spelled(usual, own):
    spelled = {"Usual care": tuple(usual.split()), "Surgery": tuple(own.split())}
    improves = {name: int(states[0] != "yes") for name, states in spelled.items()}
    plain = treatment_study()
    variables = (replace(v, states=spelled.get(v.name, v.states)) for v in plain.variables)
    structure, answers = replace(plain, variables=tuple(variables)), priors(plain)
    for name, given, chance in (
        ("Usual care", {}, 0.5),
        ("Usual care", {"Distress": "yes"}, 0.2),
        ("Surgery", {"Distress": "yes"}, 0.5),
        ("Surgery", {"Distress": "yes", "Herniation": "yes"}, 0.6),
    ):
        answers += said(structure, name, given, *[chance if improves[name] else 1 - chance] * 5)
    build = build_network(structure, answers, MethodSettings())
    # Without distress, the odds of improving are four times as high: from evens to 0.8.
    unasked = (0, 0, improves["Surgery"])
    assert build.network["Surgery"].table[unasked] == pytest.approx(0.8, abs=0.01)
    draws = table_draws(build.network, build.uncertainty, 2000)
    usual_care = draws["Usual care"][0, improves["Usual care"]]
    assert np.corrcoef(usual_care, draws["Surgery"][unasked])[0, 1] > 0  # Not the other way.


def test_identical_answers_still_leave_an_interval(surgery):
    assert logit(surgery[-1]["Surgery"][0, 1, 1]).std() > 0.1


def test_tables_move_together_by_the_sources_they_share_in_any_order_of_variables():
    def on_yes(*loadings):
        return np.array([[np.zeros(len(loadings)), loadings]])

    nodes = [replace(coin(0.2)["A"], name=name) for name in "ABC"]
    stored = from_errors(
        {
            "A": TableErrors({"A": on_yes(0.3, 0.4), "": on_yes(1)}, np.zeros(1)),
            "B": TableErrors({"B": on_yes(), "": on_yes(-0.5)}, np.array([0.5])),
        }
    ) | {"C": {"patients": 10}}
    stored = json.loads(json.dumps(stored))
    draws = table_draws(Network(tuple(nodes)), stored, 20_000)
    odds = logit([draws["A"][1], draws["B"][1]])
    assert odds.mean(axis=1) == pytest.approx(logit(0.2), abs=0.03)
    # A: 0.09 + 0.16 + 1. B: 0.25, and 0.25 from the noise on each of its two shares.
    assert np.cov(odds) == pytest.approx(np.array([[1.25, -0.5], [-0.5, 0.75]]), abs=0.04)
    backwards = table_draws(Network(tuple(nodes[::-1])), stored, 20_000)
    assert all((backwards[name] == draws[name]).all() for name in "ABC")


def test_counts_give_a_beta_distribution_and_no_uncertainty_gives_no_draws():
    network = coin(0.2)
    yes = table_draws(network, from_counts(network, {"A": [40, 10]}), 20_000)["A"][1]
    assert (yes.mean(), yes.var()) == pytest.approx((0.2, 0.2 * 0.8 / 52), rel=0.04)
    assert table_draws(network, {}) == {}


def test_simulated_answers_scatter_by_half_a_log_odds_and_one_in_twenty_is_reversed():
    panel = SimulatedPanel(coin(0), np.random.default_rng(0))
    odds = logit([panel.answer("P", Question("A")).value.proportions[1] for _ in range(2000)])
    assert (odds > 0).mean() == pytest.approx(0.05, abs=0.015)
    assert (abs(odds).mean(), abs(odds).std()) == pytest.approx((np.log(1000), 0.5), abs=0.03)


def test_patients_follow_the_network_and_error_is_total_variation_in_points():
    rng = np.random.default_rng(0)
    assert sample_patients(coin(0.2), 5000, rng).mean() == pytest.approx(0.2, abs=0.02)
    unseen = sample_patients(coin(0.2), 3, rng, observed=())
    assert error(coin(0.2), coin(0.35), unseen, ["A"]) == pytest.approx(15)


def test_intervals_cover_the_truth_about_nine_times_in_ten():
    covered = []
    for rng in map(np.random.default_rng, range(6)):
        truth = three_layers(rng, 25)
        targets = [node.name for node in truth.nodes if node.category == "judgement"]
        structure, panel = structure_of(truth, targets), SimulatedPanel(truth, rng)
        answers = [panel.answer(who, q) for q in core_questions(structure) for who in "ABC"]
        build = build_network(structure, answers, MethodSettings())
        patients = sample_patients(truth, 10, rng, set(truth.names) - set(targets))
        draws = table_draws(build.network, build.uncertainty)
        covered.append(coverage(truth, build.network, draws, patients, targets))
    assert 0.85 <= np.mean(covered) <= 0.95


def test_draws_that_would_exhaust_memory_are_not_made():
    network = coin(0.2)
    assert table_draws(network, from_counts(network, {"A": [40, 10]}), 10**12) == {}
