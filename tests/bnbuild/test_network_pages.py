import csv
import io

import numpy as np
import pytest
from django.urls import reverse

from bnbuild.files.xmlbif import read_xmlbif
from bnbuild.maths.network import Node
from bnbuild.queries.status import NetworkPart
from bnbuild.wording import percent_text, state_words
from elicitation.errors import InputError
from tests.cast import signed_in, team_member
from tests.validation.studies import build, build_from_scratch, confirm_structure, elicit


@pytest.fixture
def version(study, panel):
    return build_from_scratch(study, panel)


def download(client, version, name):
    return client.get(reverse("bnbuild:download", args=[version.study_id, version.number, name]))


def test_there_is_nothing_to_build_until_a_round_of_probabilities_is_final(study, panel):
    confirm_structure(study)
    assert NetworkPart().status(study).step is None
    with pytest.raises(InputError, match="round of probabilities"):
        build(study)
    elicit(study, panel)
    assert NetworkPart().status(study).step.button == "Build the network"


def test_a_treatments_figure_says_that_it_is_the_share_who_improve():
    def words(states, **known):
        node = Node("Antibiotics", states, (), np.array([0.2, 0.8]), **known)
        return [state_words(node, state) for state in states]

    good, bad = "share who improve", "share who do not improve"
    assert words(("no", "yes"), category="treatment") == [bad, good]
    assert words(("cured", "ill"), category="treatment", improves=0) == [good, bad]
    assert words(("no", "yes"), category="risk") == ["no", "yes"]


def test_building_twice_stores_one_version(study, version):
    assert build(study).result_url == version.get_absolute_url()
    assert study.networks.count() == 1
    assert NetworkPart().status(study).done


def test_missing_answers_stop_the_build_and_are_named(study, panel):
    confirm_structure(study)
    elicit(study, panel, unanswered="Leg pain")
    job = build(study)
    assert job.state == "failed"
    assert "“Leg pain” given Sciatica = yes" in " ".join(job.problems)
    assert not study.networks.exists()
    assert NetworkPart().status(study).step is None


def test_a_renaming_makes_it_stale_and_the_next_version_follows_on(study, version):
    study.variables.filter(name="Fall").update(name="Recent fall")
    assert NetworkPart().status(study).stale
    build(study)
    second = study.networks.last()
    assert (second.number, second.parent) == (2, version)
    assert second.variable_keys["Recent fall"] == version.variable_keys["Fall"]
    assert "Fall" in study.networks.first().network.names


def test_a_further_round_makes_it_stale(study, panel, version):
    elicit(study, panel)
    assert NetworkPart().status(study).stale


def test_downloads_hold_the_panels_figures_under_a_safe_name(study, version, team_client):
    study.title = '../Bäck "pain"; 100%'
    study.save()
    response = download(team_client, version, "network.xmlbif")
    assert response["Content-Disposition"].endswith('filename="back-pain-100-v1-network.xmlbif"')
    assert read_xmlbif(response.getvalue())["Sciatica"].table[1] == pytest.approx(0.2, abs=0.005)
    fits = csv.DictReader(
        io.StringIO(download(team_client, version, "fits.csv").getvalue().decode())
    )
    assert {fit["variable"]: fit["answers"] for fit in fits}["Leg pain"] == "6"
    assert download(team_client, version, "other.csv").status_code == 404


def test_a_table_keeps_a_rare_value(study, version, team_client):
    place = version.network.names.index("Fracture")
    page = team_client.get(reverse("bnbuild:table", args=[study.pk, 1, place]))
    assert ">0.05%<" in page.text
    assert (
        sum(said.answers for said, _ in page.context["asked"]) == page.context["entry"].fit.answers
    )
    assert team_client.get(reverse("bnbuild:table", args=[study.pk, 1, 7])).status_code == 404


def test_an_outsider_gets_nothing_and_an_analyst_cannot_build(study, version):
    client = signed_in(team_member("researcher"))
    assert client.get(version.get_absolute_url()).status_code == 404
    assert download(client, version, "tables.csv").status_code == 404
    client.force_login(team_member("analyst", study))
    assert client.get(version.get_absolute_url()).status_code == 200
    assert client.post(reverse("bnbuild:build", args=[study.pk])).status_code == 403


@pytest.mark.parametrize(
    ("percent", "text"),
    [
        (0, "0"),
        (100, "100"),
        (20, "20"),
        (66.666, "66.7"),
        (0.00123, "0.0012"),
        (99.9987, "99.9987"),
    ],
)
def test_percentages_keep_two_figures_at_both_ends(percent, text):
    assert percent_text(percent) == text
