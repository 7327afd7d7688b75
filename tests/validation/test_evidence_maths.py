from dataclasses import replace
from math import log

import numpy as np
import pytest
from scipy.special import expit

from bnbuild.files.formats import read_network
from bnbuild.maths.inference import Engine
from bnbuild.maths.network import Network
from bnbuild.maths.pgmpy_model import to_pgmpy
from bnbuild.maths.sampling import sample_patients
from tests.bnbuild.networks import binary, random_network
from tests.shared import shared
from validation.maths.evidence import counts as strength
from validation.maths.evidence import links
from validation.maths.evidence.counts import PatientCounts, never_varying
from validation.maths.evidence.links import additions_to, links_into, subsets_of
from validation.maths.evidence.pairs import covarying
from validation.maths.evidence.updating import (
    Curves,
    learning_curves,
    update,
    with_link,
    without_link,
)

PAIR = Network((binary("a", [], 0.5), binary("b", ["a"], [0.2, 0.8])))


def sampled(network, count):
    return sample_patients(network, count, np.random.default_rng(0))


def test_bdeu_and_updating_on_complete_rows_equal_pgmpys():
    import pandas as pd
    from pgmpy.estimators import BayesianEstimator, BDeu

    network = random_network(np.random.default_rng(1), 6)
    findings = sampled(network, 400)
    frame = pd.DataFrame(
        {n.name: np.take(n.states, findings[:, i]) for i, n in enumerate(network.nodes)}
    )
    states = {node.name: list(node.states) for node in network.nodes}
    score = BDeu(frame, equivalent_sample_size=1, state_names=states)
    estimator = BayesianEstimator(to_pgmpy(network), frame, state_names=states)
    updated = update(network, findings, 25).network
    for node in network.nodes:
        counts = PatientCounts(network, findings)([*node.parents, node.name])
        assert links.bdeu(counts) == pytest.approx(score.local_score(node.name, node.parents))
        axes = [-1, *np.argsort(node.parents)]  # pgmpy sorts the parents.
        prior = 25 * node.table.transpose(axes).reshape(len(node.states), -1)
        theirs = estimator.estimate_cpd(node.name, prior_type="dirichlet", pseudo_counts=prior)
        assert updated[node.name].table.transpose(axes) == pytest.approx(theirs.values)


def test_the_logistic_marginal_likelihood_is_near_its_integral():
    middle, effect = np.meshgrid(*[np.linspace(-4, 4, 401)] * 2)
    low, high = expit(middle - effect / 2), expit(middle + effect / 2)
    prior = np.exp(-((middle / 5) ** 2 + effect**2) / 2) / (2 * np.pi * 5)
    integral = (prior * low**20 * (1 - low) ** 60 * high**35 * (1 - high) ** 25).sum() * 0.02**2
    counts = np.array([[60, 20], [25, 35]])
    assert links.logistic(counts, [1]) == pytest.approx(log(integral), abs=0.02)


@pytest.mark.parametrize("patients", [60, 1_000])
def test_screening_the_additions_loses_none_that_testing_them_all_would_propose(
    patients, monkeypatch
):
    truth = read_network(shared("data/networks/child.bif"))
    findings = sampled(truth, patients)
    findings[np.random.default_rng(1).random(findings.shape) < 0.1] = -1
    tally = PatientCounts(without_link(truth, "Disease", "LVH"), findings)

    def tested():
        return [test for node in tally.network.nodes for test in additions_to(node, tally)]

    screened = tested()
    monkeypatch.setattr(links, "ALWAYS_TESTED", len(truth.nodes))
    proposed = {test for test in tested() if test.verdict == "proposed"}
    assert set() < proposed < set(screened) < set(tested())


def test_on_hepar_a_planted_link_is_rejected_and_a_removed_one_proposed():
    truth = read_network(shared("data/networks/hepar2.bif"))
    wrong = with_link(without_link(truth, "PBC", "ama"), "sex", "fat")
    tally = PatientCounts(wrong, sampled(truth, 40_000))
    verdicts = {test.cause: test.verdict for test in links_into(wrong["fat"], tally)}
    assert verdicts == {"gallstones": "supported", "sex": "rejected"}
    assert subsets_of(wrong["fat"], tally)[0].dropped == ("sex",)
    best = additions_to(wrong["ama"], tally)[0]
    assert (best.cause, best.verdict) == ("PBC", "proposed")
    assert {"PBC", "ama"} in [{pair.first, pair.second} for pair in covarying(tally)]


def test_a_hundred_patients_do_not_reject_childs_true_links_and_find_its_strong_ones():
    truth = read_network(shared("data/networks/child.bif"))
    tally = PatientCounts(truth, sampled(truth, 100))
    tests = {(t.cause, t.effect): t for node in truth.nodes for t in links_into(node, tally)}
    assert sum(test.log10_bayes_factor <= -1 for test in tests.values()) < 0.05 * len(tests)
    for link in (("Disease", "LVH"), ("ChestXray", "XrayReport"), ("Disease", "CardiacMixing")):
        assert tests[link].verdict == "supported"


def test_causes_that_act_only_together_are_not_rejected():
    either = binary("c", ["a", "b"], [[0.1, 0.9], [0.9, 0.1]])
    network = Network((binary("a", [], 0.5), binary("b", [], 0.5), either))
    tests = list(links_into(either, PatientCounts(network, sampled(network, 20_000))))
    assert [test.verdict for test in tests] == ["inconclusive"] * 2
    assert "together with another cause" in tests[0].evidence


def test_a_true_network_has_no_surprising_pair_and_no_addition_makes_a_cycle():
    network = random_network(np.random.default_rng(2), 8)
    tally = PatientCounts(network, sampled(network, 2000))
    assert covarying(tally) == []
    assert additions_to(PAIR["a"], PatientCounts(PAIR, sampled(PAIR, 100))) == []


def test_a_link_whose_cause_never_varies_on_its_complete_rows_is_untestable():
    (test,) = links_into(PAIR["b"], PatientCounts(PAIR, np.array([[0, 0], [0, 1], [1, -1]])))
    assert (test.n, test.verdict, test.log10_bayes_factor) == (2, "untestable", None)
    assert never_varying(PatientCounts(PAIR, np.array([[1, -1]]))) == {"a": "yes", "b": None}


def test_em_settles_where_the_hand_calculation_does():
    # With w = P(a | b), p = (1 + 4w) / 6 and w = .8p / (.2 + .6p), so 18p² - 13p - 1 = 0.
    result = update(PAIR, np.array([[-1, 1]] * 4), 2, only=["a"])
    assert result.network["a"].table[1] == pytest.approx((13 + 241**0.5) / 36, abs=1e-6)


def test_expected_counts_equal_those_of_the_whole_joint_table():
    network, rng = random_network(np.random.default_rng(4), 6), np.random.default_rng(0)
    findings = sampled(network, 40)
    findings[:, 2:][rng.random((40, 4)) < 0.4] = -1
    families = [[*map(network.names.index, (*n.parents, n.name))] for n in network.nodes]
    factors = [
        part for n, axes in zip(network.nodes, families, strict=True) for part in (n.table, axes)
    ]
    joint = np.einsum(*factors, range(6))
    total, states = np.zeros(joint.shape), np.indices(joint.shape)
    for row in findings:
        own = joint * np.all([(s == f) | (f < 0) for s, f in zip(states, row, strict=True)], axis=0)
        total += own / own.sum()
    counts = Engine(network).expected_counts(findings, np.ones((40, 6)), {})
    for name, axes in zip(network.names, families, strict=True):
        assert counts[name] == pytest.approx(np.einsum(total, range(6), axes))


def test_a_patient_counts_for_the_tables_that_their_findings_bear_on():
    result = update(PAIR, np.array([[1, 1], [1, -1], [-1, -1]]))
    assert result.network["a"].table[1] == pytest.approx(7 / 12)
    assert result.network["b"].table[:, 1] == pytest.approx([0.2, 9 / 11])
    assert result.patients["b"] == pytest.approx([10, 11])


def test_a_rare_condition_survives_200_patients_without_it():
    result = update(Network((binary("rare", [], 0.001),)), np.zeros((200, 1), int))
    assert result.network["rare"].table[1] == pytest.approx(1 / 1200)


def test_an_impossible_cell_stays_zero_and_its_patient_is_named():
    network = Network((PAIR["a"], binary("b", ["a"], [0, 0.8])))
    result = update(network, np.array([[0, 0], [0, 1], [-1, 0]]))
    assert (result.network["b"].table[0, 1], result.impossible) == (0, [1])


def test_counting_alone_gives_relative_frequencies():
    network = update(PAIR, np.array([[0, 0], [0, 1], [0, 1], [0, 1]]), 0).network
    assert network["b"].table[:, 1] == pytest.approx([0.75, 0.8])


def test_dropping_a_link_averages_over_its_cause():
    network = Network((binary("a", [], 0.25), PAIR["b"]))
    assert without_link(network, "a", "b")["b"].table == pytest.approx([0.65, 0.35])


def test_rows_are_compared_as_beta_distributions():
    # Beta(2, 1) has the distribution function x², and exceeds Beta(1, 2) five times in six.
    assert strength.posterior(np.array([0.0, 1]))[1][1] == pytest.approx(0.025**0.5)
    gap = strength.difference(np.array([0.0, 1]), np.array([1.0, 0]), 1)
    assert (gap.mean, gap.above_zero) == pytest.approx((1 / 3, 5 / 6), abs=1e-4)
    flat = strength.difference(np.zeros(2), np.zeros(2), 0)
    assert flat.high == pytest.approx(1 - 0.05**0.5, abs=2e-3)


def test_a_right_panel_is_worth_more_patients_than_a_wrong_one():
    truth = random_network(np.random.default_rng(3), 8)
    wrong = Network(tuple(replace(n, table=n.table[..., ::-1]) for n in truth.nodes))
    right, misled = (learning_curves(n, sampled(truth, 300)) for n in (truth, wrong))
    assert right.panel_worth is None  # Scored on its own training rows, data alone would win.
    assert misled.panel_worth == 0
    assert misled.both[-1] < misled.experts
    assert Curves(99, [0, 3, 15], 0.5, [1, 0.6, 0.4], []).panel_worth == pytest.approx(7)
