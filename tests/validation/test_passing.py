"""Stage 4's three criteria, by hand and with simulated validators, on the site and as a command."""

import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from bnbuild.maths.rehearsal.simulation import three_layers
from elicitation.exchange.transfer.export import export_zip
from elicitation.maths.settings import MethodSettings
from elicitation.models import Round
from tests.cast import finalised, opened
from tests.validation.simulated import simulated_round, without_links
from tests.validation.studies import build, build_from_scratch, judge, write
from validation.api import round_results
from validation.decisions.actions import save_rule
from validation.maths.comparison import compare
from validation.maths.decision import DecisionPolicy, Flag
from validation.maths.passing import SeriousCase, assess
from validation.maths.targets import Target
from validation.publishing.card import evidence_for
from validation.scenarios.exchange import report
from validation.scenarios.stage import ValidationStage

stage = ValidationStage()
SAMPLE = Path(__file__).parents[2] / "docs" / "sample"
RARE = Target("Rare", "judgement", ("yes",), ("yes",))


def assessed(pairs, prior=0.1, thresholds=None, target=RARE):
    """Each pair is one scenario's probability of "yes", and the one validator's answer."""
    compared = {
        f"S{number}": [compare(target, {"yes": ours, "no": 1 - ours}, [[theirs]], 1)]
        for number, (ours, theirs) in enumerate(pairs, 1)
    }
    priors = {"Rare": {"yes": prior, "no": 1 - prior}}
    return assess(compared, [target], priors, thresholds or {}, MethodSettings())


@pytest.mark.parametrize(("network", "passed"), [(0.14, True), (0.1399, False)])
def test_the_difference_may_be_three_quarters_of_the_baselines(network, passed):
    found = assessed([(network, 26)])  # Ignoring the findings is 16 points out.
    assert (found.criteria.pass_mark.met, found.overall.passed) == (True, passed)
    assert found.baseline.mean_difference == 16


def test_scenarios_that_the_baseline_gets_right_pass_nothing():
    assert assessed([(0.1, 10)]).overall.passed is False


@pytest.mark.parametrize(
    ("network", "median", "flags", "met"),
    [
        (0.07, 51, {"yes": 0.07}, False),  # A flag rises above its threshold, and not at it.
        (0.0701, 51, {"yes": 0.07}, True),
        (0.001, 50, {"yes": 0.07}, True),
        (0.9, 90, {}, False),  # A serious condition whose flag was taken away.
    ],
)
@pytest.mark.parametrize("asked", ["yes", "no"])
def test_a_serious_condition_must_be_flagged(network, median, flags, met, asked):
    pair = network, median if asked == "yes" else 100 - median
    found = assessed([pair], thresholds={"Rare": flags}, target=replace(RARE, states=(asked,)))
    assert found.criteria.no_serious_missed.met is met
    assert found.criteria.no_serious_missed.untested == (() if median > 50 else ("Rare",))


def test_one_missed_case_fails_a_network_that_is_close_on_average():
    found = assessed([(0.005, 80)] + [(0.9, 90)] * 9, thresholds={"Rare": {"yes": 0.05}})
    criteria = found.criteria
    assert (criteria.pass_mark.met, criteria.beats_baseline.met) == (True, True)
    assert criteria.no_serious_missed.missed == (SeriousCase("S1", "Rare", 80, 0.5, 5, False),)
    assert found.overall.passed is False


def test_a_condition_with_degrees_is_present_in_any_of_them():
    target = Target("Rare", "judgement", ("none", "mild", "severe"), ("mild", "severe"))
    ours = {"none": 0.94, "mild": 0.03, "severe": 0.03}
    compared = {"S": [compare(target, ours, [[40, 30, 30]], 1)]}
    flags = {"Rare": {"mild": 0.05, "severe": 0.05}}
    found = assess(compared, [target], {"Rare": ours}, flags, MethodSettings())
    assert found.criteria.no_serious_missed.missed == (SeriousCase("S", "Rare", 60, 6, 5, False),)
    assert [(c.name, c.serious) for c in found.conditions] == [
        ("none", False),
        ("mild", True),
        ("severe", True),
    ]


def test_a_conditions_figures_match_a_hand_calculation():
    [found] = assessed([(0.9, 80), (0.3, 60), (0.4, 20), (0.1, 10), (0.05, 5)]).conditions
    assert (found.mean_difference, found.baseline_difference) == (60 / 5, 135 / 5)
    assert found.roc.area == pytest.approx(5 / 6)  # One pair of six is out of order.
    assert found.rank_correlation == pytest.approx(1 - 6 * 2 / (5 * 24))


@pytest.mark.parametrize("seed", range(5))
def test_with_human_validators_the_true_network_passes_and_one_with_no_links_fails(seed):
    truth = three_layers(np.random.default_rng(seed), size=30)
    assessed = simulated_round(truth, seed)
    assert assessed(truth).overall.passed is True
    assert assessed(without_links(truth)).overall.passed is False


def validated(*arguments):
    call_command("validate", *arguments, stdout=(printed := io.StringIO()))
    return json.loads(printed.getvalue())


def test_a_round_keeps_its_flags_and_its_export_gives_the_same_figures(
    study, panel, researcher, team_client, tmp_path
):
    version = build_from_scratch(study, panel)
    assert evidence_for(version).validation is None
    scenario = write(study)
    rule = DecisionPolicy(flags=(Flag("Sciatica", "yes", 0.7),))
    save_rule(version=version, rule=rule, by=researcher)
    assert "Sciatica (yes) above 70%" in stage.plan(study).summary
    round_ = opened(study, "validation")
    save_rule(version=version, rule=DecisionPolicy(), by=researcher)
    for clinician in panel:
        judge(round_, clinician)
    round_ = finalised(round_)
    scenario.delete()
    missed = "It missed Sciatica in “After a fall”: validators said 60% and the network 66.7%."
    page = team_client.get(stage.url("results", round_)).text
    assert "Did not pass." in page
    assert missed in page
    assert missed in str(list(report.validation(study)))
    (tmp_path / "study.zip").write_bytes(export_zip(study))
    printed, site = validated(*[tmp_path / "study.zip"] * 2), round_results(round_)
    assert printed["passed"] is site["overall"].passed is False
    baseline = vars(site["criteria"].beats_baseline)
    assert printed["criteria"]["beats_baseline"] == pytest.approx(baseline)
    assert baseline["percent_of_baseline"] == pytest.approx(100 * (200 / 3 - 60) / 52, abs=0.5)
    assert printed["criteria"]["no_serious_missed"]["missed"][0]["threshold"] == 70

    study.variables.filter(name="Fall").update(name="Recent fall")
    build(study)
    own, later = (evidence_for(each).validation for each in study.networks.all())
    assert (own.verdict, own.validators, later) == ("failed", 3, None)

    # As 0.1.0 would have stored it, where only the pass mark counted.
    del round_.snapshot["priors"], round_.context["thresholds"]
    round_.snapshot["overall"]["passed"] = True
    round_.snapshot["scenarios"][0]["judgement"]["variables"][2]["rows"][0]["validators"] |= {
        "median": 30,
        "difference": 36.7,
    }
    Round.objects.filter(pk=round_.pk).update(snapshot=round_.snapshot, context=round_.context)
    page = team_client.get(stage.url("results", round_)).text
    assert "Passed." in page
    assert "It would not pass by all three criteria." in page
    assert evidence_for(version).validation.verdict == "passed"


@pytest.fixture
def folder(tmp_path):
    """In the sample network, Fracture is 18.75% in the first scenario and 6/7 in the second."""
    (tmp_path / "scenarios.csv").write_text(
        "scenario,variable,state\nA,Trauma,no\nA,Tenderness,yes\nB,Trauma,yes\nB,Tenderness,yes\n"
    )
    (tmp_path / "judgements.csv").write_text(
        "scenario,panellist,variable,state,percent\nA,V1,fracture,yes,20\nB,V1,Fracture,no,20\n"
    )
    return tmp_path


def test_the_command_takes_roles_from_the_study_where_the_network_has_none(folder):
    found = validated(SAMPLE / "network.csv", folder)
    assert found["passed"] is True
    [condition] = found["conditions"]
    assert condition["mean_difference"] == pytest.approx((1.25 + 600 / 7 - 80) / 2)
    assert (condition["serious"], condition["roc"]["area"]) == (False, 1)
    (folder / "variables.csv").write_text("variable,category,serious\nFracture,judgement,yes\n")
    assert validated(SAMPLE / "network.csv", folder)["criteria"]["no_serious_missed"]["cases"] == 1


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ("C,V1,Fracture,yes,5", [], "judgements.csv, row 4"),
        ("A,V1,Trauma,yes,5", [], "“Trauma” is not a judgement factor or treatment"),
        ("A,V2,Fracture,yes,5\nB,V3,Fracture,yes,5", [], "No question has figures from 3 people"),
        ("", ["--round", "2"], "There is no round 2"),
    ],
)
def test_the_command_names_what_is_wrong(folder, row, options, message):
    with (folder / "judgements.csv").open("a") as file:
        file.write(row)
    with pytest.raises(CommandError, match=message):
        validated(SAMPLE / "network.csv", folder, *options)
