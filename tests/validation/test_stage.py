import json
import re

import pytest

from bnbuild.models import NetworkVersion
from elicitation.rounds.actions.answering import SaveResult
from tests.cast import Clinician, finalised, opened
from tests.validation.studies import build, build_from_scratch, judge, write
from validation.scenarios.stage import ValidationStage

stage = ValidationStage()


@pytest.fixture
def round_(study, panel):
    build_from_scratch(study, panel)
    write(study)
    return opened(study, "validation")


def judged(round_, panel, **options):
    for clinician, sciatica in zip(panel, (40, 50, 90), strict=True):
        judge(round_, clinician, Sciatica=[sciatica])
    return finalised(round_, **options)


def variable(round_, name):
    variables = round_.snapshot["scenarios"][0]["judgement"]["variables"]
    return next(each for each in variables if each["variable"] == name)


def test_each_step_is_offered_in_turn(study, panel):
    assert stage.status(study).step is None
    build_from_scratch(study, panel)
    assert stage.status(study).step.button == "Write scenarios"
    write(study)
    assert stage.status(study).step.button == "Prepare a round"
    judged(opened(study, "validation"), panel)
    assert (stage.status(study).done, stage.status(study).step) == (True, None)
    study.variables.filter(name="Fall").update(name="Recent fall")
    build(study)
    assert (stage.status(study).done, stage.status(study).stale) == (True, False)  # Same tables.


def test_the_results_match_a_hand_calculation(round_, panel, team_client):
    [row] = variable(judged(round_, panel), "Sciatica")["rows"]
    assert row["network"] == pytest.approx(200 / 3, abs=0.1)
    assert [row["validators"][key] for key in ("median", "ipr", "within")] == [50, 40, True]
    overall = round_.snapshot["overall"]
    assert overall["mean_difference"] == pytest.approx((200 / 3 - 50) / 7, abs=0.1)
    assert (overall["factors"], overall["treatments"]) == ([1, 1], [1, 1])
    assert "Passed." in team_client.get(stage.url("results", round_)).text
    assert not any(str(c.panellist.pseudonym_id) in json.dumps(round_.snapshot) for c in panel)


def test_the_pass_mark_and_network_are_those_that_it_opened_with(study, round_, panel):
    study.settings = {"pass_mark": 1}
    study.save()
    study.variables.filter(name="Sciatica").update(name="Root pain")
    build(study)
    assert judged(round_, panel).snapshot["overall"]["passed"]
    assert variable(round_, "Sciatica")["answers"] == 3


def test_a_network_that_fails_is_not_shown_as_done(study, round_, panel):
    for clinician in panel:
        judge(round_, clinician, Sciatica=[0], Fracture=[100])
    finalised(round_)
    status = stage.status(study)
    assert (status.done, status.step.button) == (False, "See the results")
    assert "did not pass" in status.summary


def test_two_figures_are_never_shown(round_, panel, team_client):
    for clinician, answer in zip(panel, ([33.3], [33.3], None), strict=True):
        judge(round_, clinician, Sciatica=answer)
    assert "33.3" not in json.dumps(finalised(round_).snapshot)
    assert "Fewer than 3 people" in team_client.get(stage.url("results", round_)).text


def test_nothing_that_a_validator_is_sent_depends_on_the_networks_tables(study, round_):
    validator = Clinician(study, role="validator")

    def sent():
        pages = validator.get("validation:answer", round_.pk), validator.get("check", round_.pk)
        assert [page.status_code for page in pages] == [200, 200]
        plan = stage.plan(study)
        texts = [re.sub(r'value="\w{64}"|"at": \d+', "", page.text) for page in pages]
        return texts, plan.context, [item.payload for item in plan.items]

    before, data = sent(), study.networks.get().data
    for node in data["nodes"]:
        node["table"].reverse()
    NetworkVersion.objects.update(data=data)
    assert sent() == before
    assert not re.search(r"66\.[67]|0\.66", str(before))
    assert validator.get("validation:feedback", round_.pk).status_code == 404


def test_feedback_is_withheld_during_a_further_round(study, round_, panel):
    judged(round_, panel, release=True)
    assert ">66.7<" in panel[0].get("validation:feedback", round_.pk).text
    assert "has been shown" in stage.plan(study).summary
    opened(study, "validation")
    assert "66.7" not in panel[0].get("validation:feedback", round_.pk).text


def test_bad_answers_are_refused_with_their_place(round_, panel):
    keys = {item.payload["name"]: item.key for item in round_.items.all()}
    bad = [
        None,
        5,
        "5",
        {},
        [],
        [True],
        ["5"],
        [[5]],
        [101],
        [-1],
        [float("nan")],
        [10**400],
        [5, 5],
    ]
    revisions = [panel[0].revision(keys["Sciatica"], value) for value in bad]
    receipts = panel[0].send(round_, *revisions, panel[0].revision(keys["Distress"], [50, 20, 10]))
    assert {receipt.fate for receipt in receipts} == {SaveResult.REFUSED}
    assert receipts[-1].message == "After a fall: Distress: these total 80, and must total 100."
    assert not round_.ballots.get().answers.exists()


def test_a_later_round_shows_the_validators_spread_without_the_network(round_, panel):
    released = judged(round_, panel, release=True)
    spread = stage.spreads(released)[variable(released, "Sciatica")["key"]]
    assert spread.text == "yes for 50 in 100 (most said 42 to 82)"
