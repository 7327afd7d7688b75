import gzip
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bnbuild.files.formats import WRITERS
from bnbuild.maths.network import Network
from bnbuild.queries.inputs import why_version_stale
from structure.handover import chosen_structure
from structure.stage import StructureStage
from tests.bnbuild.networks import awkward_network, binary
from tests.cast import Clinician, opened
from tests.shared import shared
from tests.validation.studies import build, confirm_structure, elicit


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


def test_accepting_the_suggestions_ends_in_a_structure(team_client, study):
    dredge = replace(binary("Dredge", ["Bloom"], [0.2, 0.6]), states=("improved", "same"))
    nodes = (binary("Runoff", [], 0.1), binary("Bloom", ["Runoff"], [0.1, 0.8]), dredge)
    imported(team_client, study, "n.csv", WRITERS["tables.csv"](Network(nodes)).encode())
    url = reverse("bnbuild:roles", args=[study.pk, 1])
    data = {f.name: f.value() for f in team_client.get(url).context["form"]} | {"as_structure": ""}
    place = study.networks.get().network.names.index

    refused = team_client.post(url, data | {f"category_{place('Bloom')}": "sign"})
    assert "at least one" in refused.text
    assert (study.variables.count(), study.networks.count()) == (0, 1)

    team_client.post(url, data | {f"category_{place('Dredge')}": "treatment"})
    structure = chosen_structure(study).structure
    assert set(structure.links) == {("Runoff", "Bloom"), ("Bloom", "Dredge")}
    assert (structure["Bloom"].category, structure["Dredge"].counted) == ("judgement", 0)
    assert study.networks.latest("number").network.has_roles


def test_the_network_page_puts_just_its_links_to_the_panel(team_client, study):
    nodes = (binary("Runoff", [], 0.1), binary("Bloom", ["Runoff"], [0.1, 0.8]))
    nodes += (binary("Wind", [], 0.3),)
    imported(team_client, study, "n.csv", WRITERS["tables.csv"](Network(nodes)).encode())
    url = reverse("bnbuild:use_structure", args=[study.pk, 1])
    data = {f.name: f.value() for f in team_client.get(url).context["form"]} | {"ask_panel": ""}
    team_client.post(url, data)
    assert [item.label for item in StructureStage().plan(study).items] == ["Runoff → Bloom"]
    assert chosen_structure(study) is None
    assert "variables already" in team_client.post(url, data).text


def test_links_are_kept_whatever_the_categories(team_client, study):
    imported(team_client, study, "alarm.net", shared("data/networks/alarm.net").read_bytes())
    data = {f"category_{i}": ("sign", "judgement", "risk")[i % 3] for i in range(37)}
    data |= {f"normal_{i}": 0 for i in range(37)}
    team_client.post(reverse("bnbuild:use_structure", args=[study.pk, 1]), data)
    assert set(chosen_structure(study).structure.links) == set(study.networks.get().network.links)


def test_a_description_is_shown_and_passes_to_later_versions(team_client, study, panel):
    fall = replace(binary("Fall", [], 0.1), description="From <b>any</b> height", position=(70, 90))
    file = WRITERS["network.xdsl"](Network((fall, binary("Pain", ["Fall"], [0.1, 0.8]))))
    imported(team_client, study, "n.xdsl.gz", gzip.compress(file.encode()))
    roles = {"category_0": "risk", "category_1": "judgement", "normal_0": 0, "normal_1": 0}
    team_client.post(reverse("bnbuild:roles", args=[study.pk, 1]), roles)
    page = team_client.get(reverse("bnbuild:table", args=[study.pk, 2, 0])).text
    assert "From &lt;b&gt;any&lt;/b&gt; height" in page
    confirm_structure(study)
    elicit(study, panel)
    assert build(study).problems == []
    assert why_version_stale(study.networks.get(number=3)) == ""
    study.variables.filter(name="Fall").update(name="Trauma")
    assert build(study).problems == []
    kept = study.networks.get(number=4).network["Trauma"]
    assert (kept.description, kept.position) == (fall.description, (70, 90))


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
