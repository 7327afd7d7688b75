"""The simulated people and the measures. Expected values are worked from docs/method.md."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from django.core.management import CommandError
from django.urls import reverse
from scipy.special import logit

from bnbuild.actions import rehearsing
from bnbuild.actions.rehearsing import run_rehearsal
from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network, Node
from bnbuild.maths.rehearsal import run as running
from bnbuild.maths.rehearsal.run import RehearsalResult, pilots_network, rehearse, table_error
from bnbuild.maths.rehearsal.simulation import (
    BIASED,
    HUMAN,
    MILD,
    OTHER_BIASES,
    SimulatedPanel,
    invented_network,
    structure_of,
    three_layers,
)
from bnbuild.maths.rehearsal.smoothing import smoothed
from elicitation.errors import InputError
from elicitation.jobs import run_waiting
from probabilities.maths.respondents import Respondents, TrueRow, rounded
from structure.maths.graph import Structure
from tests.bnbuild.test_planning_commands import run
from tests.probabilities.examples import variable
from tests.probabilities.studies import confirm_structure

TRUTH = three_layers(np.random.default_rng(7), 12)
UNSLIPPING = {"reversed_rate": 0, "random_rate": 0, "rounds": False}
ALIKE = {"noise": 0, "slope_spread": 0, "lean_spread": 0, "shared_noise": 0, **UNSLIPPING}


def row(yes, causes=0, target=False):
    given = tuple((f"Cause {i}", "yes") for i in range(causes))
    return TrueRow("A", given, np.array([1 - yes, yes]), np.array([0.9, 0.1]), 0, target)


def log_odds(people, asked, persons, times=1):
    respondents = Respondents(people, np.random.default_rng(0))
    return logit([[respondents.shares(p, asked)[1] for _ in range(times)] for p in range(persons)])


@pytest.mark.parametrize(
    ("shares", "said"),
    [
        ((0.874, 0.126), (85, 15)),
        ((0.034, 0.966), (3, 97)),
        ((0.096, 0.904), (10, 90)),
        ((0.99963, 0.00037), (99.96, 0.04)),
        ((0.33, 0.34, 0.33), (35, 30, 35)),
        ((0.124, *[0.1251] * 6, 0.1254), (*[100 * p / 115 for p in (10, *[15] * 7)],)),
    ],
)
def test_people_round(shares, said):
    assert 100 * rounded(np.array(shares)) == pytest.approx(said)


@pytest.mark.parametrize(
    ("people", "asked", "expected"),
    [
        (HUMAN, row(0.2), -1.386),
        (BIASED, row(0.2), -1.040),
        (BIASED, row(0.2, target=True), -0.040),
        (OTHER_BIASES["anchored"], row(0.5, 1), -0.659),
        (OTHER_BIASES["overweighting"], row(0.01), -2.648),
    ],
)
def test_a_shared_bias_has_its_stated_size(people, asked, expected):
    assert log_odds(replace(people, **ALIKE), asked, 1) == pytest.approx(expected, abs=0.001)


def test_half_of_a_half_biased_panel_is_right():
    said = log_odds(replace(OTHER_BIASES["half"], **ALIKE), row(0.5, target=True), 400)
    assert set(said.round(6).flat) == {0, 1}
    assert said.mean() == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize(("causes", "noise"), [(1, 0.65), (3, 0.845)])
def test_each_person_keeps_their_own_lean_and_noise(causes, noise):
    said = log_odds(replace(HUMAN, **UNSLIPPING), row(0.5, causes), 150, 40)
    spreads = np.log(said.std(axis=1, ddof=1))
    assert np.exp(spreads.mean()) == pytest.approx(noise, rel=0.1)
    assert spreads.std() == pytest.approx(0.35, rel=0.2)
    assert said.mean(axis=1).std() == pytest.approx(0.35, rel=0.25)


def test_the_biased_panels_team_has_ten_true_rows_four_of_them_for_targets():
    truth = three_layers(np.random.default_rng(0))
    targets = [node.name for node in truth.nodes if node.category == "judgement"]
    panel = SimulatedPanel(truth, np.random.default_rng(0), BIASED, targets)
    figures = panel.published(structure_of(truth, targets))
    rows = [panel.row(figure.question) for figure in figures]
    assert len({figure.question for figure in figures if figure.same_population}) == 10
    assert [len(each.causes) for each in rows if each.is_target] == [0] * 4
    assert max(len(each.causes) for each in rows) == 1
    for figure in figures:
        tables = truth.rows(figure.question.variable)
        [true] = [shares for given, shares in tables if given == dict(figure.question.given)]
        assert figure.proportions == pytest.approx(true)


def test_table_error_weighs_rows_by_the_patients_who_meet_them():
    cause = Node("A", ("no", "yes"), (), np.array([0.5, 0.5]))
    truth, built = (
        Network((cause, Node("B", ("no", "yes"), ("A",), np.array([[0.9, 0.1], last]))))
        for last in ([0.2, 0.8], [0.6, 0.4])
    )
    patients = np.array([[0, 0], [0, 0], [0, 1], [1, 1]])
    assert table_error(truth, built, patients) == pytest.approx((0 + 40 / 4) / 2)


@pytest.mark.parametrize(("people", "findings"), [(HUMAN, 7), (MILD, 10)])
def test_error_is_for_300_patients_who_lack_some_findings(monkeypatch, people, findings):
    seen = []
    monkeypatch.setattr(running, "error", lambda truth, built, patients, _: seen.append(patients))
    rehearse(TRUTH, 1, 1, 0, people=people)
    assert (seen[0] != UNOBSERVED).sum(axis=1).tolist() == [findings] * 300


def test_people_who_answer_in_turn_are_planned_for_in_waves_of_at_least_three(monkeypatch):
    finished, plan = [], running.plan_batch

    def spy(structure, answers, *args, **kwargs):
        finished.append(len({answer.panellist for answer in answers}))
        return plan(structure, answers, *args, **kwargs)

    monkeypatch.setattr(running, "plan_batch", spy)
    result = rehearse(TRUTH, 8, 9, 0, in_turn=True, with_baseline=False, with_coverage=False)
    assert finished == [0, 4]
    assert (result.answers, result.baseline, result.coverage) == (72, None, None)


def test_a_rehearsal_beats_the_baseline_although_a_quarter_of_the_panel_leaves():
    result = rehearse(three_layers(np.random.default_rng(1), 25), 8, 45, 0, dropout=0.25)
    assert 6 * 45 <= result.answers < 8 * 45
    assert result.error < result.baseline
    assert 0.75 < result.coverage <= 1


def test_too_few_questions_rehearse_to_no_network_and_unknown_targets_are_named():
    assert rehearse(TRUTH, 2, 3, 0).error is None
    with pytest.raises(InputError, match="Gout"):
        rehearse(TRUTH, 2, 3, 0, ["Gout"])


def test_the_baseline_returns_a_faultless_panels_tables():
    faultless = SimulatedPanel(TRUTH, np.random.default_rng(0), replace(MILD, **ALIKE))
    for node in pilots_network(faultless, 1, 1000).nodes:
        assert node.table == pytest.approx(TRUTH[node.name].table, abs=0.001)


def test_a_confirmed_normal_state_is_rehearsed_though_it_is_not_the_commonest():
    rare = Node("A", ("no", "yes"), (), np.array([0.2, 0.8]), "judgement", normal=0, serious=True)
    [defined] = structure_of(Network((rare,)), ["A"]).variables
    assert (defined.normal, defined.serious) == (0, True)
    assert invented_network(Structure((replace(variable("A"), normal=1),), ()), 0)["A"].normal == 1


def test_the_command_chooses_the_people(tmp_path):
    rows = ["variable,given,state,probability", "A,,no,0.7", "A,,yes,0.3"]
    (path := tmp_path / "network.csv").write_text("\n".join(rows))

    def report(*options):
        return json.loads(run("rehearse", path, "--panel", 5, "--per-person", 1, *options))

    usual, mild = report(), report("--people", "mild")
    assert (usual["people"], mild["noise"], mild["bias"]) == ("human", 0.354, 0)
    assert usual["table_error"] == pytest.approx(usual["error"]) != mild["error"]
    assert report("--bias", 0) == report("--noise", 0.354) == mild
    assert report("--people", "biased")["people"] == "biased"
    with pytest.raises(CommandError, match="are for --people mild, not human"):
        report("--people", "human", "--noise", 1)


def test_the_page_offers_realistic_people_and_a_request_without_any_is_mild(study, team_client):
    confirm_structure(study)
    url = reverse("bnbuild:rehearsal", args=[study.pk])
    assert team_client.get(url).context["form"]["people"].value() == "human"
    options = {"version": 0, "panel": 2, "minutes": 2, "dropout": 0, "bias": 0.5, "seed": 1}
    options |= {"repeats": 1, "in_turn": False}
    assert "choose tidy people" in team_client.post(url, options | {"people": "human"}).text
    run_rehearsal(study.rehearsals.create(options=options), lambda done, total: None)
    assert "Simulated people: Tidy" in team_client.get(url).text


def test_smoothing_keeps_a_power_law_and_spreads_one_panels_luck():
    law = {(p, q): 60 / (p**0.7 * q**0.4) for p, q in product((4, 8, 16), (10, 20, 40))}
    assert smoothed(law) == pytest.approx(law)
    # The squares are 4, 4, 1, 1, 1, 1, 0, 0 and 0, so the centre's leverage is 1/9 + (4/3)²/20.
    lucky = smoothed(law | {(8, 20): law[8, 20] / 2})
    assert lucky[8, 20] == pytest.approx(law[8, 20] / 2**0.2)
    assert smoothed(dict(list(law.items())[:5])) == {}


@pytest.fixture
def simulate(study, team_client, monkeypatch):
    """Runs the page's job with given errors. Returns each seed, and the page as it then stood."""
    confirm_structure(study)
    url = reverse("bnbuild:rehearsal", args=[study.pk])
    options = {"version": 0, "panel": 6, "minutes": 6, "dropout": 0, "bias": 0, "seed": 1}

    def run_job(error_of, repeats=1):
        pages = {}

        def rehearse(network, panel, each, seed, *args, **kwargs):
            pages[seed] = team_client.get(url)
            return RehearsalResult(error_of(panel, seed), None, None, 20, 0, 0)

        monkeypatch.setattr(rehearsing, "rehearse", rehearse)
        team_client.post(url, options | {"people": "human", "repeats": repeats})
        run_waiting()
        return [*pages.values(), team_client.get(url)]

    return run_job


def test_results_show_as_they_come_with_the_size_that_was_asked_first(simulate):
    pages = simulate(lambda panel, seed: 36 / panel, repeats=2)
    tried = [sum(run.error is not None for run in page.context["runs"]) for page in pages]
    assert tried == [*range(9), *[9] * 10]
    assert "6.0 <small>points, so far" in pages[1].text
    assert ["Smoothed error" in page.text for page in pages] == [False] * 9 + [True] * 10
    assert ['hx-select="#rehearsal"' in page.text for page in pages] == [True] * 18 + [False]
    curve = [run.smoothed for run in pages[-1].context["runs"]]
    assert curve == pytest.approx([9] * 3 + [6] * 3 + [4] * 3)


def test_a_size_that_built_no_network_gets_no_smoothed_error(simulate):
    page = simulate(lambda panel, seed: 5 if panel > 4 else None)[-1]
    assert [run.smoothed for run in page.context["runs"]] == pytest.approx([None] * 3 + [5] * 6)
    assert page.text.count("Too few answers") == 3


def test_a_rehearsal_that_fails_part_way_leaves_the_last_whole_one(simulate):
    def failing(panel, seed):
        if seed == 3:
            raise InputError("Too dense.")
        return 1

    simulate(lambda panel, seed: 5)
    page = simulate(failing)[-1]
    assert "Too dense." in page.text
    assert [run.error for run in page.context["runs"]] == [5] * 9
