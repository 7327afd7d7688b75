from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild.maths.fitting.report import Fit
from bnbuild.maths.network import Network
from bnbuild.maths.uncertainty import from_counts
from bnbuild.stored import fits_to_json
from probabilities.maths.answers import Question
from tests.bnbuild.networks import awkward_network, binary, either_network
from tests.browsing import as_team, expect_accessible
from tests.cast import owner_of, team_member
from validation.decisions.actions import save_rule
from validation.maths.decision import DecisionPolicy, Flag, Score

# P(Sciatica | Leg pain) = 0.2 × 0.8 ÷ (0.2 × 0.8 + 0.8 × 0.1) = 2/3.
BACK = Network(
    (
        replace(binary("Sciatica", [], 0.2), category="judgement"),
        replace(binary("Leg pain", ["Sciatica"], [0.1, 0.8]), category="sign"),
        replace(binary("Numbness", ["Sciatica"], [0.2, 0.4]), category="sign"),
        replace(binary("Usual care", ["Sciatica"], [0.6, 0.3]), category="treatment"),
        replace(binary("Exercise", ["Sciatica"], [0.7, 0.55]), category="treatment"),
    )
)
LEG_PAIN = {"finding:Leg pain": "yes"}
UNRELATED = {"finding:Numbness": "no"}


def clot(chance):
    return Network((*BACK.nodes[:3], replace(binary("Clot", [], chance), category="judgement")))


def stored(study, network=BACK, **fields):
    keys = {name: name for name in network.names}
    number = study.networks.count() + 1
    return study.networks.create(
        number=number, data=network.to_json(), variable_keys=keys, **fields
    )


def address(version, name="explorer"):
    return reverse(f"validation:{name}", args=[version.study_id, version.number])


def test_a_finding_updates_the_factors_and_the_treatments(study, team_client):
    page = team_client.post(address(stored(study)), LEG_PAIN)
    assert "Sciatica: about 67 in 100 (before the findings, about 20 in 100)" in page.text
    # Exercise is 0.7 ÷ 3 + 0.55 × 2/3 = 0.6, and usual care is 0.4.
    assert [(row.chance.label, row.benefit) for row in page.context["treatments"]] == [
        ("Exercise", "20 more in 100 than usual care"),
        ("Usual care", ""),
    ]
    assert [entry.name for entry in page.context["questions"]] == ["Numbness"]
    assert "90% interval" not in page.text


def test_an_interval_is_the_middle_ninety_percent(study, team_client):
    version = stored(study, uncertainty=from_counts(BACK, {"Sciatica": 99}))
    [chance] = team_client.get(address(version)).context["chances"]
    assert chance.interval == pytest.approx((0.138, 0.269), abs=0.015)  # Of Beta(20, 80).


@pytest.mark.parametrize(
    ("patients", "most", "said"), [(99, 10, True), (99, 10**6, False), (0, 10, False)]
)
def test_intervals_withheld_for_size_are_explained(
    study, team_client, monkeypatch, patients, most, said
):
    monkeypatch.setattr("bnbuild.maths.uncertainty.MOST_DRAWN", most)
    uncertainty = from_counts(BACK, {"Sciatica": patients} if patients else {})
    page = team_client.get(address(stored(study, uncertainty=uncertainty)))
    assert ("too large to work out intervals" in page.text) == said


@pytest.mark.parametrize(("pain", "last"), [("yes", "Exercise"), ("no", "Usual care")])
def test_a_treatment_is_not_advised_only_for_the_patients_meant(study, team_client, pain, last):
    never = (Question("Exercise", (("Sciatica", "yes"),)),)
    fits = fits_to_json([Fit("Exercise", "logistic", 3, 0, 0, not_advised=never)])
    page = team_client.post(address(stored(study, fits=fits)), {"finding:Leg pain": pain})
    assert page.context["treatments"][-1].chance.label == last
    assert ("Not advised" in page.text) == (pain == "yes")


def test_the_score_and_flags_follow_the_local_prevalence(study, team_client):
    version = stored(study)
    assert "about 67 in 100" in team_client.post(address(version), LEG_PAIN).text
    score = Score("Sciatica", {"no": 1, "yes": 3}, ("Home", "Refer"), (2.5,))
    rule = DecisionPolicy(score, (Flag("Sciatica", "yes", 0.8),), {("Sciatica", "yes"): 0.5})
    save_rule(version=version, rule=rule, by=owner_of(study))
    page = team_client.post(address(version), LEG_PAIN)
    decision = page.context["decision"]
    assert (decision["score"], decision["action"]) == (pytest.approx(1 + 2 * 8 / 9), "Refer")
    assert "Sciatica: about 89 in 100, which is over" in page.text
    assert "local prevalence: Sciatica 50%" in page.text


def test_without_categories_the_user_picks_and_impossible_findings_are_named(study, team_client):
    url = address(stored(study, either_network()))
    assert "Tick those to work out" in team_client.post(url, {"finding:smoke": "no"}).text
    page = team_client.post(url, {"target": "lung", "finding:either": "no", "finding:smoke": "yes"})
    assert [chance.text for chance in page.context["chances"]] == ["ruled out"]
    page = team_client.post(url, {"target": "lung", "finding:either": "no", "finding:tub": "yes"})
    assert "“tub = yes” and “either = no” are impossible together" in page.text


def test_one_diagnosis_shows_all_its_states_as_text(study, team_client):
    diagnosis = replace(awkward_network()["Z"], category="judgement")
    page = team_client.post(address(stored(study, Network((diagnosis,)))))
    assert [c.label for c in page.context["chances"]] == ["<5", ">=5", "≥ 6 weeks"]
    assert "&gt;=5" in page.text
    assert "<5" not in page.text


def test_findings_are_not_stored_until_saved_as_a_scenario(study, team_client, client):
    version = stored(study)
    with CaptureQueriesContext(connection) as queries:
        page = team_client.post(address(version), LEG_PAIN)
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert "no-store" in page["Cache-Control"]
    assert team_client.get(address(version), LEG_PAIN).context["case"].findings == {}
    url, scenario = address(version, "save_case"), {"title": "A", "vignette": "B", **LEG_PAIN}
    client.force_login(team_member("analyst", study))
    assert client.post(url, scenario).status_code == 403
    assert "Title: write" in team_client.post(url, LEG_PAIN).text
    team_client.post(url, scenario)
    assert [(f["variable"], f["state"]) for f in study.scenarios.get().findings] == [
        ("Leg pain", "yes")
    ]


def test_a_case_is_explored_on_a_phone_and_carried_between_versions(study, live_server, new_page):
    stored(study, Network(BACK.nodes[:2]))
    page = as_team(new_page(phone=True), live_server, owner_of(study))
    page.goto(live_server.url + address(stored(study)))
    page.get_by_label("Search the findings").fill("leg")
    expect(page.get_by_role("group", name="Numbness")).to_be_hidden()
    page.get_by_role("group", name="Leg pain").get_by_label("yes").check()
    expect(page.locator("#glance")).to_contain_text("about 67 in 100")
    page.get_by_role("button", name="yes", exact=True).click()
    expect(page.locator("#glance")).to_contain_text("about 80 in 100")
    page.get_by_label("Show numbers").check()
    expect(page.locator(".heat td")).to_have_text(["+0.9", "+0.3"])
    expect_accessible(page)
    page.context.set_offline(True)
    page.get_by_label("Alone").click()
    expect(page.locator("#results")).to_be_hidden()
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#results")).to_be_visible()
    page.get_by_text("With this case").click()
    page.get_by_role("button", name="Version 1").click()
    expect(page.get_by_text("left out: Numbness: yes")).to_be_visible()
    page.get_by_role("button", name="Clear all").click()
    expect(page.locator("#glance")).to_contain_text("about 20 in 100")


@pytest.mark.parametrize(("chance", "limit"), [(0.102, 0.1), (0.024, 0.022), (0.00501, 0.005)])
def test_a_flag_never_gives_a_rounded_figure_that_is_not_over_its_threshold(
    study, team_client, chance, limit
):
    version = stored(study, clot(chance))
    save_rule(
        version=version,
        rule=DecisionPolicy(flags=(Flag("Clot", "yes", limit),)),
        by=owner_of(study),
    )
    [flag] = team_client.post(address(version), UNRELATED).context["decision"]["flags"]
    assert flag.text == f"Clot: just over the study's threshold of {100 * limit:g}%."


def test_a_score_is_not_rounded_up_to_a_cutoff_that_it_misses(study, team_client):
    version = stored(study, clot(0.497))
    score = Score("Clot", {"no": 1, "yes": 2}, ("Discharge", "Observe"), (1.5,))
    save_rule(version=version, rule=DecisionPolicy(score), by=owner_of(study))
    assert "<b>1.497</b>" in team_client.post(address(version), UNRELATED).text
