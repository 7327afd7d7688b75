"""A network from another program, whose states come in any order, from import to stage 4."""

from dataclasses import replace

import numpy as np
import pyagrum
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild.files.formats import WRITERS, read_network
from bnbuild.handover import current_network
from bnbuild.maths.network import Network, Node
from bnbuild.maths.roles import suggested_categories
from tests.browsing import as_team, expect_accessible
from tests.cast import finalised, opened, owner_of
from tests.shared import shared
from tests.validation.studies import write
from validation.decisions.actions import rule_for
from validation.maths.targets import target_of
from validation.models import DecisionRule
from validation.scenarios.queries.snapshot import rescored

# The nine liver disorders of Hepar II.
DISORDERS = {"THepatitis", "ChHepatitis", "RHepatitis", "PBC", "fibrosis", "Steatosis"}
DISORDERS |= {"Cirrhosis", "Hyperbilirubinemia", "carcinoma"}
CIRRHOTIC = dict.fromkeys(["ascites", "spleen", "spiders", "irregular_liver", "edge"], "present")
CIRRHOTIC |= {"sex": "male", "palms": "present", "ama": "absent", "alcoholism": "present"}
BILIARY = {"sex": "female", "ama": "present", "itching": "present"}

# P(Gout: present) = 0.1. "Swelling" is "raised" for 0.1 × 0.8 + 0.9 × 0.2 = 26%.
GOUT = Network(
    (
        Node("Gout", ("present", "absent"), (), np.array([0.1, 0.9])),
        Node("Swelling", ("raised", "flat"), ("Gout",), np.array([[0.8, 0.2], [0.2, 0.8]])),
    )
)


def hepar():
    return shared("data/networks/hepar2.bif")


def by_pyagrum(findings, path=None):
    network = pyagrum.loadBN(str(path or hepar()))
    engine = pyagrum.LazyPropagation(network)
    engine.setEvidence(findings)
    return {
        name: dict(zip(network[name].labels(), engine.posterior(name).tolist(), strict=True))
        for name in network.names()
    }


def leader_by_pyagrum(findings):
    found = by_pyagrum(findings)
    return min(DISORDERS, key=lambda name: found[name]["absent"])


def imported(client, study, name, content):
    url = reverse("bnbuild:import_network", args=[study.pk])
    return client.post(url, {"file": SimpleUploadedFile(name, content)}, follow=True)


def confirm(client, version, **changed):
    """Sends the page as it opens, but for `changed`, whose keys are such as `serious_Gout`."""
    url = reverse("bnbuild:roles", args=[version.study_id, version.number])
    data = {field.name: field.value() for field in client.get(url).context["form"]}
    for key, value in changed.items():
        kind, name = key.split("_", 1)
        data[f"{kind}_{version.network.names.index(name)}"] = value
    return client.post(url, data, follow=True)


def explore(client, study, findings, **more):
    url = reverse("validation:explorer", args=[study.pk, current_network(study).number])
    return client.post(url, {f"finding:{n}": s for n, s in findings.items()} | more)


def flagged(page):
    return [flag.condition for flag in page.context["decision"]["flags"]]


def as_released(study, network):
    """As release 0.1 stored it: no roles, and every first state normal."""
    data = network.to_json()
    data["nodes"] = [node | {"normal": 0} for node in data["nodes"]]
    keys = {name: name for name in network.names}
    return study.networks.create(number=1, origin="imported", data=data, variable_keys=keys)


@pytest.mark.parametrize("name", ["hepar2.bif", "alarm.bif", "asia.bif"])
def test_the_commonest_state_of_a_bare_file_is_normal(name):
    path = shared(f"data/networks/{name}")
    shares = by_pyagrum({}, path)
    for node in read_network(path).nodes:
        assert shares[node.name][node.states[node.normal]] > max(shares[node.name].values()) - 1e-6


@pytest.mark.parametrize(
    ("name", "conditions", "risk", "sign"),
    [
        ("hepar2.bif", DISORDERS - {"fibrosis"}, "vh_amn", "bilirubin"),
        ("asia.bif", {"tub", "lung", "bronc", "either"}, "smoke", "xray"),
    ],
)
def test_roles_are_suggested_from_names_and_links(name, conditions, risk, sign):
    found = suggested_categories(read_network(shared(f"data/networks/{name}")))
    assert {name for name, role in found.items() if role == "judgement"} == conditions
    assert (found[risk], found[sign]) == ("risk", "sign")


@pytest.mark.parametrize(
    ("states", "normal", "category", "present"),
    [
        (("severe", "mild", "none"), 1, "judgement", ("severe", "mild")),
        (("positive", "negative"), 0, "judgement", ("positive",)),
        (("high", "low"), 1, "judgement", ("high",)),
        (("pain", "no pain"), 0, "treatment", ("no pain",)),
    ],
)
def test_having_a_condition_never_follows_from_the_order(states, normal, category, present):
    node = Node("A", states, (), np.full(len(states), 1 / len(states)), category, normal)
    assert target_of(node).present == present


def test_an_imported_treatment_goes_by_its_names_and_a_panels_by_where_its_answers_lie(
    team_client, study
):
    states = ("improved", "not improved")
    built = Node("Surgery", states, (), np.array([0.3, 0.7]), "treatment")
    assert target_of(built).present == ("not improved",)  # Stage 3 counts into the second state.
    rows = "variable,given,state,probability\nSurgery,,improved,0.3\nSurgery,,not improved,0.7\n"
    imported(team_client, study, "n.csv", rows.encode())
    confirm(team_client, current_network(study), category_Surgery="treatment")
    assert target_of(current_network(study).network["Surgery"]).present == ("improved",)


def test_hepar_goes_through_flags_prevalence_and_stage_4(team_client, study, panel):
    assert "suggested" in imported(team_client, study, "h.bif", hepar().read_bytes()).text
    changes = {"category_fibrosis": "judgement", "serious_Cirrhosis": "on"}
    confirm(team_client, current_network(study), serious_carcinoma="on", **changes)
    version, expected = current_network(study), by_pyagrum(CIRRHOTIC)

    page = explore(team_client, study, CIRRHOTIC)
    assert {chance.variable for chance in page.context["chances"]} == DISORDERS
    leader = page.context["leader"]
    assert leader.label == "Cirrhosis: decompensate"
    assert leader.now == pytest.approx(expected["Cirrhosis"]["decompensate"], abs=1e-6)
    assert expected["Cirrhosis"]["compensate"] < 0.05 < expected["carcinoma"]["present"]
    assert flagged(page) == ["Cirrhosis (decompensate)", "carcinoma"]

    key = version.variable_keys["Cirrhosis"]
    settings = {f"prevalences-{key}-0": 30, f"thresholds-{key}-0": 20}
    team_client.post(reverse("validation:decision_rule", args=[study.pk]), settings)
    page = explore(team_client, study, CIRRHOTIC)
    assert "over the study's threshold of 20%." in page.context["decision"]["flags"][0].text
    assert page.context["leader"].before == pytest.approx(0.3)

    patients = {"Cirrhosis": CIRRHOTIC, "PBC": BILIARY}
    for name, findings in patients.items():
        assert leader_by_pyagrum(findings) == name
        write(study, name, findings)
    round_ = opened(study, "validation")
    for clinician in panel:
        answers = {}
        for item in round_.items.all():
            title, name = item.label.split(": ")
            shares = by_pyagrum(patients[title])[name]
            answers[item.key] = [round(100 * shares[s], 1) for s in item.payload["states"]]
        clinician.answer(round_, answers)
    for scenario in finalised(round_).snapshot["scenarios"]:
        leaders = scenario["judgement"]["leaders"]
        assert leaders["network"] == leaders["validators"] == [scenario["title"]]


def test_a_network_imported_by_an_earlier_release_is_right_and_is_offered_the_page(
    team_client, study
):
    version = as_released(study, read_network(hepar()))
    assert version.network["bilirubin"].normal == 3
    address = reverse("bnbuild:roles", args=[study.pk, 1])
    explorer = reverse("validation:explorer", args=[study.pk, 1])
    for page in (study.get_absolute_url(), version.get_absolute_url(), explorer):
        assert address in team_client.get(page).text
    assert team_client.get(explorer).context["leader"].label == leader_by_pyagrum({})
    for targets in (["Cirrhosis"], ["Cirrhosis", "carcinoma"]):
        page = explore(team_client, study, {"ascites": "absent"}, target=targets)
        assert "absent" not in page.context["leader"].label


def test_a_round_keeps_the_states_that_it_asked_about(team_client, study, panel):
    """An earlier release asked about "quiet" and took it for the condition, as the second state."""
    nodes = (replace(GOUT["Gout"], states=("acute", "quiet")), GOUT["Swelling"])
    version = as_released(study, Network(nodes))
    write(study, findings={"Swelling": "raised"})
    round_ = opened(study, "validation")
    item = round_.items.get()
    assert item.payload["states"] == ["acute"]
    round_.items.update(payload=item.payload | {"states": ["quiet"], "present": ["quiet"]})
    for clinician in panel:
        clinician.answer(round_, {item.key: [70]})
    round_ = finalised(round_)
    confirm(team_client, version)
    for side in rescored(round_, version, current_network(study)):
        [[comparison]] = side.values()
        assert comparison.rows[0].state == "quiet"
        assert comparison.network_present == pytest.approx(100 * 0.18 / 0.26)


def test_roles_can_be_changed_again_and_outlive_a_new_import(team_client, study):
    file = WRITERS["tables.csv"](GOUT).encode()
    imported(team_client, study, "n.csv", file)
    first = current_network(study)
    assert "at least one" in confirm(team_client, first, category_Gout="risk").text
    assert (
        "cannot be a treatment" in confirm(team_client, first, category_Swelling="treatment").text
    )
    for _ in range(2):  # A second click makes no further version.
        confirm(team_client, first, serious_Gout="on", serious_Swelling="on")
    assert "newer version" in confirm(team_client, first, normal_Swelling=0).text
    second = current_network(study)
    assert (second.number, second.variable_keys) == (2, first.variable_keys)
    assert [(n.category, n.normal, n.serious) for n in second.network.nodes] == [
        ("judgement", 1, True),
        ("sign", 1, False),
    ]
    confirm(team_client, second, normal_Swelling=0)
    imported(team_client, study, "n.csv", file)
    confirm(team_client, current_network(study))
    assert current_network(study).network["Swelling"].normal == 0
    assert [flag.state for flag in rule_for(current_network(study)).flags] == ["present"]


def test_a_setting_stays_in_sight_when_its_variable_changes_role(team_client, study):
    version = as_released(study, GOUT)
    address = reverse("validation:decision_rule", args=[study.pk])
    team_client.post(address, {"prevalences-Gout-0": 30})
    confirm(team_client, version, category_Gout="risk", category_Swelling="judgement")
    assert team_client.get(address).context["form"]["prevalences-Gout-0"].value() == "30"


@pytest.mark.parametrize("older", [False, True])
def test_a_condition_with_a_prevalence_gets_its_flag_on_becoming_serious(team_client, study, older):
    version = as_released(study, GOUT)
    address = reverse("validation:decision_rule", args=[study.pk])
    team_client.post(address, {"prevalences-Gout-0": 30})
    if older:
        saved = DecisionRule.objects.get()
        del saved.variables["Gout"]["serious"]
        saved.save()
    confirm(team_client, version, serious_Gout="on")
    assert flagged(explore(team_client, study, {"Gout": GOUT["Gout"].states[0]})) == ["Gout"]
    team_client.post(address, {"prevalences-Gout-0": 30})  # The flag's box is emptied.
    assert flagged(explore(team_client, study, {"Gout": GOUT["Gout"].states[0]})) == []


def test_seventy_variables_are_confirmed_on_a_phone(live_server, new_page, study):
    page = as_team(new_page(), live_server, owner_of(study))
    page.goto(live_server.url + reverse("bnbuild:import_network", args=[study.pk]))
    page.get_by_label("Network file").set_input_files(hepar())
    page.get_by_role("button", name="Import the network").click()
    page.wait_for_url("**/roles/")
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.get_by_label("Normal state of Cirrhosis")).to_have_value("2")
    expect(page.get_by_label("fibrosis is serious")).to_be_hidden()
    expect(page.locator("select:visible")).to_have_count(0)
    page.get_by_text("fibrosis", exact=True).click()
    page.get_by_label("Role of fibrosis").select_option("judgement")
    expect(page.locator("[data-role=judgement]").get_by_label("Role of fibrosis")).to_be_focused()
    page.get_by_label("fibrosis is serious").check()
    page.get_by_text("carcinoma", exact=True).click()
    page.get_by_label("carcinoma is serious").check()
    expect(page.get_by_role("button", name="Confirm")).to_be_in_viewport()
    expect_accessible(page)
    page.get_by_role("button", name="Confirm").click()
    page.get_by_role("link", name="Try a case").first.click()
    # Carcinoma, at 6 in 100, is over the threshold, but no flag is raised before any finding.
    expect(page.locator("#glance")).to_contain_text("PBC")
    page.get_by_role("group", name="sex", exact=True).get_by_label("female").check()
    expect(page.locator("#glance .flagged")).to_contain_text("Serious flag: carcinoma.")
