"""Choosing each variable's source on the site."""

import numpy as np
import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from bnbuild.actions import sources
from bnbuild.actions.versions import store_network
from bnbuild.files.study import build_folder
from bnbuild.maths.network import Network, Node
from bnbuild.models import current_network
from bnbuild.queries.inputs import why_version_stale
from bnbuild.queries.sources import source_in_words, sources_of
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip, tables_of
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.jobs import run_waiting
from elicitation.rounds.stage import stages
from structure.handover import chosen_structure
from tests.cast import owner_of
from tests.validation import studies
from tests.validation.studies import build, build_from_scratch, confirm_structure, elicit
from validation.accuracy.actions import updated_with
from validation.evidence.actions import accept_revision, accept_update
from validation.evidence.queries.update import variables_to_update
from validation.files.cases import Cases
from validation.patients.actions import network_to_read, start_analysis, store_dataset

STAGE = "probabilities"


def send(client, study, name, form, **fields):
    url = reverse("bnbuild:source", args=[study.pk, study.variables.get(name=name).pk])
    return client.post(url, {"form": form} | {f"{form}-{k}": v for k, v in fields.items()})


def keep(client, study, number, *reopened):
    url = reverse("bnbuild:sources", args=[study.pk])
    return client.post(url, {"version": number, "reopened": reopened}, follow=True)


def tables(network):
    return {node.name: (node.parents, node.table.tolist()) for node in network.nodes}


def imported(study):
    """Its causes are not in the order of their names, as a study's are."""
    effect = np.array([[[0.99, 0.01], [0.8, 0.2]], [[0.6, 0.4], [0.3, 0.7]]])
    nodes = (
        Node("Smoker", ("no", "yes"), (), np.array([0.75, 0.25]), "risk"),
        Node("Old", ("no", "yes"), (), np.array([0.5, 0.5]), "risk"),
        Node("Ill", ("no", "yes"), ("Smoker", "Old"), effect, "judgement"),
    )
    return store_network(study=study, network=Network(nodes), origin="imported", by=owner_of(study))


def test_a_yearly_update_asks_only_what_is_reopened(study, panel, team_client, monkeypatch):
    first = build_from_scratch(study, panel)
    page = keep(team_client, study, 1, "Fall", "Fracture", "Exercise").text
    assert "left to the panel</dt><dd>3 <small>of 7<" in page
    assert "still needs</dt><dd>4<" in page
    assert stages()[STAGE].plan(study).seconds_each == 4 * 30
    answers = tables_of(study)["answers.csv"]
    assert "Leg pain" in answers and "Fracture" not in answers
    monkeypatch.setitem(studies.VARIABLES, "Fall", ("risk", None, [[70, 30]]))
    round_ = elicit(study, panel)
    # One row each for Fall and Exercise, and two for Fracture, of the network's nine.
    assert round_.items.count() == 4
    assert build(study).problems == []
    second = current_network(study)
    assert second.network["Fall"].table[1] == pytest.approx(0.3, abs=0.01)
    assert tables(second.network)["Leg pain"] == tables(first.network)["Leg pain"]
    assert second.table_draws()["Leg pain"].tolist() == first.table_draws()["Leg pain"].tolist()
    assert source_in_words(second, "Leg pain") == "Kept from version 1: the panel."
    assert source_in_words(second, "Fall") == "The panel, asked afresh after round 1."
    assert "Kept from version 1" in team_client.get(second.get_absolute_url()).text

    export = ("study.zip", export_zip(study))
    for node in build_folder(StudyFolder(export)).network.nodes:
        assert node.table == pytest.approx(second.network[node.name].table, abs=1e-9)
    copy = current_network(import_study(source=export, by=owner_of(study)))
    assert (sources_of(copy), why_version_stale(copy)) == (sources_of(second), "")


def test_an_imported_network_is_reopened_in_one_step(study, panel, team_client):
    imported(study)
    keep(team_client, study, 1, "Old")
    assert [item.label for item in stages()[STAGE].plan(study).items] == ["Old"]


def test_a_study_whose_tables_are_all_kept_builds_with_no_round(study, team_client):
    imported(study)
    keep(team_client, study, 1)
    assert stages()[STAGE].status(study).done
    assert build(study).problems == []
    ill = current_network(study).network["Ill"]
    assert (ill.parents, ill.table[..., 1].tolist()) == (
        ("Old", "Smoker"),
        [[0.01, 0.4], [0.2, 0.7]],
    )
    send(team_client, study, "Ill", "rule", needs="all")
    assert why_version_stale(current_network(study))
    build(study)
    assert current_network(study).network["Ill"].table[..., 1].tolist() == [[0, 0], [0, 1]]
    report = team_client.get(reverse("read_report", args=[study.pk])).text
    assert "Ill = yes when all of these hold: Old = yes; Smoker = yes." in report


def test_a_table_whose_cause_has_changed_is_named(study, team_client):
    imported(study)
    keep(team_client, study, 1)
    study.variables.filter(name="Old").update(name="Elderly")
    assert build(study).problems == []
    study.variables.filter(name="Smoker").update(states=["light", "heavy"])
    with pytest.raises(InputError, match="“Ill” no longer fit"):
        build(study)
    assert "“Ill”" in stages()[STAGE].status(study).summary


@pytest.mark.parametrize(
    "text",
    [
        "Fall\tno\tyes\r\nno\t99\t1\r\nyes\t87.5\t12.5\r\n",
        "yes\tFall\tNo\n12,5%\tYes\t87,5%\n1%\tNo\t99%",
        "Fall\tno\tyes\nno\t0.99\t0.01\nyes\t0.875\t0.125",
    ],
)
def test_a_table_is_pasted_as_a_spreadsheet_copies_it(study, text):
    confirm_structure(study)
    sources.paste_table(study=study, name="Fracture", text=text, citation="", by=owner_of(study))
    assert study.table_sources.get().table == [[0.99, 0.01], [0.875, 0.125]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("no\t99\t1\nyes\t80\t12", "row 3: “Fracture” given Fall = yes totals 92, not 100."),
        ("no\t99\t1", "There is no row for “Fracture” given Fall = yes."),
        ("no\t99\t1\nyes\t110\t-10", "has a figure below 0"),
    ],
)
def test_a_faulty_pasted_row_is_named_and_nothing_is_stored(study, team_client, rows, message):
    confirm_structure(study)
    page = send(team_client, study, "Fracture", "pasted", text=f"Fall\tno\tyes\n{rows}").text
    assert message in page and rows in page
    assert not study.table_sources.exists()


def stored_patients(study, rows):
    """Each row has the place of some variables' states."""
    network = network_to_read(study)
    findings = np.array([[row.get(name, -1) for name in network.names] for row in rows])
    cases = Cases("clinic", findings, tuple(range(len(rows))), (), (), {})
    return store_dataset(study=study, name="Clinic", network=network, cases=cases, by=None)


def test_a_table_is_counted_from_patients_before_there_is_a_network(study, team_client):
    confirm_structure(study)
    rows = [{"Fall": 1, "Fracture": 1}] + [{"Fall": 1, "Fracture": 0}] * 8 + [{"Fracture": 1}]
    send(team_client, study, "Fracture", "patients", dataset=stored_patients(study, rows).pk)
    source = study.table_sources.get()
    # Overall (1 + 0.5) / (9 + 1) = 0.15, and after a fall (1 + 0.15) / (9 + 1).
    assert np.array(source.table)[:, 1] == pytest.approx([0.15, 0.115])
    assert "(n = 9)" in source.words and "1 of 2" in source.words


@pytest.mark.parametrize("kind", ["update", "links"])
def test_a_revision_survives_a_rebuild(study, team_client, kind):
    imported(study)
    keep(team_client, study, 1)
    build(study)
    rows = [{"Old": n % 2, "Smoker": n % 2, "Ill": n % 3 // 2} for n in range(60)]
    dataset, by = stored_patients(study, rows), owner_of(study)
    start_analysis(dataset=dataset, kind=kind, options={}, by=by)
    run_waiting()
    analysis = study.analyses.get()
    if kind == "update":
        revised = accept_update(analysis=analysis, by=by)
    else:
        link = {"cause": "Old", "effect": "Smoker"}
        revised = accept_revision(analysis=analysis, add=True, **link, reason="Likely", by=by)
        assert ("Old", "Smoker") in chosen_structure(study).structure.links
    assert why_version_stale(revised) == ""
    send(team_client, study, "Ill", "rule", needs="any")
    assert build(study).problems == []
    rebuilt = current_network(study)
    assert (rebuilt.origin, rebuilt.number) == ("built", 4)
    assert tables(rebuilt.network)["Smoker"] == tables(revised.network)["Smoker"]
    assert source_in_words(rebuilt, "Smoker").startswith("Revised with patients in version 3")
    assert rebuilt.pk in updated_with(dataset)
    assert "Smoker" not in variables_to_update(rebuilt, dataset)


def test_sources_in_the_api(study):
    imported(study)
    client = APIClient()
    client.force_authenticate(owner_of(study))
    client.post(reverse("api:keep_version", args=[study.pk, 1]), {"reopen": ["Old"]}, format="json")
    url = reverse("api:sources", args=[study.pk])
    assert client.post(url, {"variable": "Old", "use": "pasted"}, format="json").status_code == 400
    listed = client.post(url, {"variable": "Ill", "use": "any"}, format="json").json()
    kinds = {each["variable"]: each["kind"] for each in listed}
    assert kinds == {"Ill": "rule", "Old": "panel", "Smoker": "version"}
