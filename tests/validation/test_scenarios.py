import numpy as np
import pytest
from django.urls import reverse

from bnbuild.maths.network import Network, Node
from bnbuild.models import NetworkVersion
from elicitation.errors import InputError
from tests.cast import Clinician, opened
from tests.forms import OpenForm
from tests.validation.studies import build, build_from_scratch, write
from validation.scenarios.actions import change_scenario, remove_scenario


@pytest.fixture
def version(study, panel):
    return build_from_scratch(study, panel)


@pytest.mark.parametrize(
    ("findings", "cause"),
    [
        ({}, "choose at least one"),
        ({"Sciatica": "yes"}, "“Sciatica” is not a risk factor"),
        ({"Fall": "twice"}, "“Fall” has no state “twice”"),
    ],
)
def test_bad_findings_are_named_and_store_nothing(study, version, findings, cause):
    with pytest.raises(InputError, match=cause):
        write(study, findings=findings)
    assert not study.scenarios.exists()


def test_impossible_findings_are_named_and_the_form_keeps_its_text(study, team_client):
    male = Node("Male", ("no", "yes"), (), np.array([0.5, 0.5]), "risk")
    pregnant = Node("Pregnant", ("no", "yes"), ("Male",), np.array([[0.9, 0.1], [1, 0]]), "risk")
    data, keys = Network((male, pregnant)).to_json(), {"Male": "1", "Pregnant": "2"}
    NetworkVersion.objects.create(study=study, number=1, data=data, variable_keys=keys)
    typed = {"title": "A", "vignette": "<b>Typed</b>", "finding-1": "yes", "finding-2": "yes"}
    page = team_client.post(reverse("validation:add_scenario", args=[study.pk]), typed).text
    assert "“Male = yes” and “Pregnant = yes” are impossible together" in page
    assert "&lt;b&gt;Typed" in page
    assert not study.scenarios.exists()


def test_a_round_keeps_the_wording_that_it_opened_with(study, panel, version, researcher):
    scenario = write(study)
    round_ = opened(study, "validation")
    words = {"title": "New", "vignette": "Rewritten", "findings": {"Fall": "no"}}
    change_scenario(scenario=scenario, **words, by=researcher)
    assert study.scenarios.get().vignette == "Rewritten"
    remove_scenario(scenario=scenario, by=researcher)
    page = panel[0].get("validation:answer", round_.pk).text
    assert "Slipped on ice" in page
    assert "Rewritten" not in page


def test_findings_follow_a_renamed_variable(study, version):
    write(study)
    study.variables.filter(name="Fall").update(name="Recent fall")
    build(study)
    [scenario] = opened(study, "validation").context["scenarios"]
    assert scenario["findings"] == [("Recent fall", "yes"), ("Leg pain", "yes")]


def test_a_finding_that_left_the_network_stops_the_round(study, version):
    write(study)
    keys = version.variable_keys | {"Fall": "0.2.1"}
    NetworkVersion.objects.create(study=study, number=2, data=version.data, variable_keys=keys)
    with pytest.raises(InputError, match="“After a fall”: “Fall = yes” has changed or left"):
        opened(study, "validation")


def test_two_people_edit_one_scenario_and_its_round(study, version, team_client):
    url = reverse("validation:change_scenario", args=[study.pk, write(study).pk])
    first, second = (OpenForm(team_client, url, "vignette") for _ in range(2))
    first.send(vignette="Rewritten")
    second.send(title="New")
    assert study.scenarios.values_list("title", "vignette").get() == ("New", "Rewritten")

    Clinician(study, role="validator")
    url = reverse("validation:prepare", args=[study.pk])
    first, second = (OpenForm(team_client, url, "asked") for _ in range(2))
    left_out, *asked = first.values["asked"]
    assert first.send(asked=asked).status_code == second.send(validators_only="on").status_code
    chosen = study.rounds.get(stage="validation").context
    assert (chosen["validators_only"], chosen["left_out"]) == (True, [left_out])
