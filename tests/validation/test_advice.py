"""What is advised for a case, and what is held back."""

import re
from dataclasses import replace
from io import BytesIO
from math import log2

import numpy as np
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from bnbuild.handover import current_network
from bnbuild.maths.inference import Engine
from bnbuild.maths.network import Network, Node
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from tests.bnbuild.networks import binary
from tests.browsing import as_team, expect_accessible
from tests.cast import owner_of
from tests.test_api import Script
from tests.validation.test_explorer import BACK, address, stored
from validation.decisions.actions import rule_for, save_rule
from validation.decisions.queries import patient_tests
from validation.maths.advice import next_questions
from validation.maths.decision import DEFAULT_ACTION, DecisionPolicy, Flag, Score
from validation.maths.explanation import information

# P(Cancer | Weight loss) = 0.02 × 0.6 ÷ (0.02 × 0.6 + 0.98 × 0.02) = 0.38.
NODES = (
    replace(binary("Cancer", [], 0.02), category="judgement", serious=True),
    replace(binary("Weight loss", ["Cancer"], [0.02, 0.6]), category="sign"),
    replace(binary("Night pain", ["Cancer"], [0.3, 0.5]), category="sign"),
    replace(binary("Abscess", [], 0.01), category="judgement", serious=True),
    replace(binary("Fever", ["Abscess"], [0.05, 0.7]), category="sign"),
)
SERIOUS = Network((*BACK.nodes, *NODES))
RULE = DecisionPolicy(
    Score("Sciatica", {"no": 1, "yes": 3}, ("Send home", "Physiotherapy"), (2,)),
    (Flag("Cancer", "yes", 0.05, "Refer <today>"), Flag("Abscess", "yes")),
)
UNTESTED = "Not tested on patients"


@pytest.fixture
def version(study):
    version = stored(study, SERIOUS)
    save_rule(version=version, rule=RULE, by=owner_of(study))
    return version


def posted(findings):
    return {f"finding:{name}": state for name, state in findings.items()}


@pytest.mark.parametrize(
    ("mild", "moderate", "severe", "action"),
    [
        (0.95, 0.04, 0.01, "Home"),
        (0.80, 0.19, 0.01, None),
        (0.29, 0.70, 0.01, "Observe"),
        (0.10, 0.70, 0.20, None),
        (0.00, 0.20, 0.80, "Admit"),
    ],
)
def test_a_score_advises_nothing_milder_than_a_flagged_state_needs(mild, moderate, severe, action):
    values = {"mild": 1, "moderate": 2, "severe": 3}
    score = Score("Illness", values, ("Home", "Observe", "Admit"), (1.5, 2.5))
    rule = DecisionPolicy(score, (Flag("Illness", "moderate"), Flag("Illness", "severe")))
    chances = {"Illness": {"mild": mild, "moderate": moderate, "severe": severe}}
    assert rule.decide(chances).action == action


@pytest.mark.parametrize(
    ("findings", "skipped", "best"),
    [
        ({}, [], "Leg pain"),
        ({"Weight loss": "yes"}, [], "Night pain"),
        ({"Weight loss": "yes"}, ["Night pain"], "Fever"),
        ({"Weight loss": "yes"}, ["Night pain", "Fever"], None),
        ({"Cancer": "yes"}, [], "Fever"),
        ({"Weight loss": "yes", "Cancer": "no"}, [], "Leg pain"),
    ],
)
def test_while_a_flag_is_raised_only_serious_conditions_are_asked_about(findings, skipped, best):
    asked = next_questions(
        Engine(SERIOUS), RULE, findings, ["Sciatica", "Cancer", "Abscess"], skipped
    )
    assert next(iter(asked), None) == best


def test_telling_harmless_diagnoses_apart_says_nothing_of_a_flagged_one():
    cause = Node("Cause", ("strain", "reflux", "infarct"), (), np.array([0.4, 0.4, 0.2]))
    signs = binary("Tender", ["Cause"], [1, 0, 0.5]), binary("ECG", ["Cause"], [0, 0, 1])
    engine, asked = Engine(Network((cause, *signs))), ["Tender", "ECG"]
    assert information(engine, {}, ["Cause"], asked)["Tender"] == pytest.approx(0.8)
    bits = information(engine, {}, ["Cause"], asked, only={("Cause", "infarct")})
    assert bits == pytest.approx({"ECG": -0.2 * log2(0.2) - 0.8 * log2(0.8), "Tender": 0})


def test_nothing_is_advised_before_any_finding(version, team_client):
    api, study = Script(owner_of(version.study), version.study_id), version.study
    flags = (Flag("Cancer", "yes", 0.01),)
    save_rule(version=version, rule=replace(RULE, flags=flags), by=owner_of(study))
    page = team_client.get(address(version)).text
    assert not any(text in page for text in ("Send home", DEFAULT_ACTION, "than usual care"))
    nothing = {"flags": [], "score": None, "action": None, "tested_on_patients": False}
    assert api("post", "networks/1/query/", findings={"Fever": None})["decision"] == nothing
    decision = api("post", "networks/1/query/", findings={"Fever": "no"})["decision"]
    assert [(f["variable"], f["action"]) for f in decision["flags"]] == [("Cancer", DEFAULT_ACTION)]
    assert (decision["score"], decision["action"]) == (pytest.approx(1.4), None)


def test_flags_keep_their_actions_through_export_and_import(version):
    by = owner_of(version.study)
    copy = import_study(source=("study.zip", export_zip(version.study)), by=by)
    assert set(rule_for(current_network(copy)).flags) == set(RULE.flags)


def test_actions_are_untested_until_this_versions_accuracy_is_measured(version, team_client):
    def warnings():
        return team_client.post(address(version), posted({"Leg pain": "no"})).text.count(UNTESTED)

    study, later = version.study, stored(version.study, SERIOUS)
    patients = study.datasets.create(name="Clinic", size=50, variables=[], packed=b"")
    for kind, result in (("links", {}), ("accuracy", {"refused": "It learnt from them."})):
        study.analyses.create(dataset=patients, version=version, kind=kind, result=result)
    running = study.analyses.create(dataset=patients, version=version, kind="accuracy")
    assert warnings() == 3  # The score's action, in its card and in the bar, and the treatments.
    good = {"target": "Cancer", "state": "yes", "present": 10, "absent": 40}
    good |= {"auc": 0.8, "auc_low": 0.7}
    running.result = good
    running.save()
    assert (warnings(), patient_tests(later)) == (0, [])
    study.analyses.filter(pk=running.pk).update(result=good | {"auc_low": 0.5})
    page = team_client.post(address(version), posted({"Leg pain": "no"})).text
    assert page.count("Not clearly better than chance on patients") == 3
    for options, result in (
        ({}, good | {"auc": None}),
        ({}, good | {"present": 9}),
        ({"every_column": True}, good),
    ):
        study.analyses.filter(pk=running.pk).update(options=options, result=result)
        assert not patient_tests(version)


def test_a_flag_stays_untested_until_its_own_condition_is_measured(version, team_client):
    study, findings = version.study, {"Weight loss": "yes", "Fever": "yes"}
    patients = study.datasets.create(name="Clinic", size=50, variables=[], packed=b"")
    good = {"target": "Cancer", "state": "yes", "present": 10, "absent": 40}
    good |= {"auc": 0.8, "auc_low": 0.7}
    study.analyses.create(dataset=patients, version=version, kind="accuracy", result=good)
    for sign, warnings in (("Weight loss", 0), ("Fever", 2)):  # In the flag's card, and the bar.
        page = team_client.post(address(version), posted({sign: "yes"})).text
        assert ("Serious." in page, page.count(UNTESTED)) == (True, warnings)
    reply = Script(owner_of(study), study.pk)("post", "networks/1/query/", findings=findings)
    tested = {flag["variable"]: flag["tested_on_patients"] for flag in reply["decision"]["flags"]}
    assert tested == {"Cancer": True, "Abscess": False}
    poor = good | {"target": "Abscess", "auc_low": 0.3}
    study.analyses.create(dataset=patients, version=version, kind="accuracy", result=poor)
    page = team_client.post(address(version), posted(findings)).text
    cards = re.findall(r'(?s)<div class="notice serious">.*?</div>', page)
    assert [("Cancer" in card, "than chance" in card) for card in cards] == [
        (True, False),
        (False, True),
    ]


def test_a_flag_comes_first_on_a_phone_and_a_long_case_prints_on_one_page(
    version, live_server, new_page
):
    page = as_team(new_page(phone=True), live_server, owner_of(version.study))
    page.goto(live_server.url + address(version))
    page.get_by_role("group", name="Weight loss").get_by_label("yes").check()
    flag, question = page.locator("#flags h2"), page.locator(".next h2")
    expect(flag).to_have_text(f"Refer <today> {UNTESTED}")
    expect(page.locator("#glance").get_by_text("Refer <today>")).to_be_in_viewport()
    assert flag.bounding_box()["y"] < page.locator(".entry").bounding_box()["y"]
    assert "Send home" not in page.content()
    page.get_by_role("button", name="Skip this question").click()
    expect(question).to_contain_text("Fever")
    page.get_by_role("group", name="Numbness").get_by_label("no", exact=True).check()
    expect(page.get_by_role("button", name="Remove Numbness")).to_be_visible()
    expect_accessible(page)
    page.get_by_role("button", name="Bring back Night pain").click()
    expect(question).to_contain_text("Night pain")

    def many(name, category, parents, table, count):
        each = (binary(f"{name} number {n}", parents, table) for n in range(count))
        return [replace(node, category=category) for node in each]

    large = (
        *SERIOUS.nodes,
        *many("An uncommon condition", "judgement", [], 0.001, 30),
        *many("A finding with a long name", "sign", ["Sciatica"], [0.4, 0.5], 50),
        *many("Another treatment", "treatment", [], 0.5, 20),
    )
    page.goto(live_server.url + address(stored(version.study, Network(large))))
    page.locator("[name*=long][value=yes]").evaluate_all("all => all.map(r => r.checked = true)")
    for name, said in (("Leg pain", "Physiotherapy"), ("Weight loss", "Refer <today>")):
        page.get_by_role("group", name=name).get_by_label("yes").check()
        expect(page.locator("#glance")).to_contain_text(said)
        for paper in ("A4", "Letter"):
            [sheet] = PdfReader(BytesIO(page.pdf(format=paper))).pages
            text = " ".join(sheet.extract_text().split())
            assert all(part in text for part in (said, UNTESTED, "version 2", f"{name}: yes"))
