import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bnbuild.files.formats import WRITERS
from structure.handover import chosen_structure
from tests.bnbuild.networks import awkward_network
from tests.cast import Clinician, opened
from tests.shared import shared


def imported(client, study, name, content):
    url = reverse("bnbuild:import_network", args=[study.pk])
    return client.post(url, {"file": SimpleUploadedFile(name, content)}, follow=True).text


def adopted(client, study, size, category="sign"):
    data = {f"category_{i}": category for i in range(size)} | {
        f"normal_{i}": 1 for i in range(size)
    }
    return client.post(reverse("bnbuild:use_structure", args=[study.pk, 1]), data, follow=True).text


def test_an_imported_network_becomes_a_structure_that_stage_3_asks_about(team_client, study):
    file = shared("data/agena/Asia_no_graphics.cmpx")
    assert "findings stored" in imported(team_client, study, file.name, file.read_bytes())
    assert "Choose a role" in adopted(team_client, study, 8, category="")
    assert "are confirmed" in adopted(team_client, study, 8)
    structure = chosen_structure(study).structure
    assert set(structure.links) == set(study.networks.get().network.links)
    assert (structure["Dyspnoea?"].states, structure["Dyspnoea?"].normal) == (("yes", "no"), 1)
    assert "variables already" in adopted(team_client, study, 8)
    for _ in range(7):
        Clinician(study)
    assert opened(study, "probabilities").items.exists()


def test_links_are_kept_whatever_the_categories(team_client, study):
    imported(team_client, study, "alarm.net", shared("data/networks/alarm.net").read_bytes())
    data = {f"category_{i}": ("sign", "judgement", "risk")[i % 3] for i in range(37)}
    data |= {f"normal_{i}": 0 for i in range(37)}
    team_client.post(reverse("bnbuild:use_structure", args=[study.pk, 1]), data)
    assert set(chosen_structure(study).structure.links) == set(study.networks.get().network.links)


def test_a_refused_file_stores_nothing(team_client, study):
    assert "“A” is a decision node" in imported(team_client, study, "n.net", b"decision A {}")
    assert not study.networks.exists()


@pytest.mark.parametrize(
    ("category", "message", "count"),
    [("sign", "have no link: “table”", 7), ("treatment", "must be binary", 0)],
)
def test_adopting_names_what_it_cannot_use(team_client, study, category, message, count):
    imported(team_client, study, "n.dne", WRITERS["network.dne"](awkward_network()).encode())
    assert message in adopted(team_client, study, 7, category)
    assert study.variables.count() == count
