"""Usual care is whichever treatment the study says, however it is named."""

from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bnbuild.files.formats import WRITERS, read_network
from bnbuild.files.identifiers import labels_json, relabelled
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.maths.categories import GENERAL
from structure.files.study import read_structure
from structure.handover import chosen_structure
from tests.bnbuild.networks import binary
from tests.folders import folder_of
from variables.actions.categories import change_categories


def lake_network():
    def treatment(name, **more):
        node = binary(name, ["Bloom"], [0.2, 0.6])
        return replace(node, category="treatment", states=("clear", "murky"), improves=0, **more)

    bloom = replace(binary("Bloom", [], 0.3), category="judgement")
    return Network((bloom, treatment("Waiting", is_usual_care=True), treatment("Dredging")))


@pytest.mark.parametrize("name", [name for name in WRITERS if name.startswith("network.")])
def test_a_network_file_keeps_usual_care_and_the_state_that_means_improving(name):
    network = read_network((name, WRITERS[name](lake_network()).encode()))
    assert {node.name: (node.is_usual_care, node.improves) for node in network.nodes} == {
        "Bloom": (False, None),
        "Waiting": (True, 0),
        "Dredging": (False, 0),
    }


@pytest.mark.parametrize("wrong", ["2", '"clear"'])
def test_a_file_whose_improving_state_is_no_state_is_refused(wrong):
    node = lake_network()["Dredging"]
    with pytest.raises(InputError, match="does not match"):
        relabelled(node, labels_json(node).replace('"improves": 0', f'"improves": {wrong}'))


def imported(client, study, name, network):
    file = SimpleUploadedFile(name, WRITERS[name](network).encode())
    client.post(reverse("bnbuild:import_network", args=[study.pk]), {"file": file})


def accept_suggestions(client, study):
    url = reverse("bnbuild:roles", args=[study.pk, 1])
    data = {field.name: field.value() for field in client.get(url).context["form"]}
    client.post(url, data | {"as_structure": ""})
    return chosen_structure(study).structure


def test_a_study_that_starts_from_a_network_keeps_its_usual_care(team_client, study):
    imported(team_client, study, "network.xdsl", lake_network())
    structure = accept_suggestions(team_client, study)
    assert {v.name: v.counted for v in structure.variables} == {
        "Bloom": None,
        "Waiting": 0,
        "Dredging": 0,
    }
    assert structure.baseline_of("Dredging") == "Waiting"


@pytest.mark.parametrize(
    ("categories", "expected"),
    [
        (GENERAL[:2], ["Driver", "Process", "Driver"]),
        (GENERAL[1:], ["Indicator", "Process", "Indicator"]),
        (GENERAL[1:2], ["Process"] * 3),
    ],
)
def test_suggestions_use_only_the_roles_that_a_study_has(
    team_client, study, researcher, categories, expected
):
    change_categories(study=study, categories=categories, by=researcher)
    nodes = binary("A", [], 0.1), binary("B", ["A"], [0.1, 0.8]), binary("C", ["B"], [0.1, 0.8])
    imported(team_client, study, "tables.csv", Network(nodes))
    structure = accept_suggestions(team_client, study)
    assert [structure[name].own_category for name in "ABC"] == expected


def typed(path, toml, row):
    variables = f"variable,category\nFlu,judgement\nPills,treatment\n{row}"
    links = f"cause,effect\nFlu,Pills\nFlu,{row.split(',')[0]}"
    return folder_of(path, study=toml, variables=variables, links=links)


@pytest.mark.parametrize(
    ("toml", "row", "usual_care"),
    [
        ("", "usual care,treatment", "usual care"),
        ("", "Usual care,sign", None),
        ('usual_care = "bed  REST"', "Bed rest,treatment", "Bed rest"),
    ],
)
def test_an_import_and_its_export_have_the_folders_usual_care(
    tmp_path, researcher, toml, row, usual_care
):
    in_folder = read_structure(typed(tmp_path, toml, row))
    study = import_study(source=tmp_path, by=researcher)
    exported = read_structure(StudyFolder(("study.zip", export_zip(study))))
    for structure in (in_folder, chosen_structure(study).structure, exported):
        assert structure.usual_care == usual_care
        assert structure[row.split(",")[0]].category == row.split(",")[1]


def test_an_import_does_not_guess_a_usual_care_that_a_build_would_lack(tmp_path, researcher):
    typed(tmp_path, 'language = "nl"', "Gebruikelijke zorg,treatment")
    with pytest.raises(InputError, match='usual_care = "Gebruikelijke zorg"'):
        import_study(source=tmp_path, by=researcher)
