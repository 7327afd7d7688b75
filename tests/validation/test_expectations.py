"""Expectations, on networks small enough to work out by hand."""

import csv
import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from bnbuild.handover import NetworkVersion, store_network
from bnbuild.maths.network import Network, Node
from elicitation.exchange.transfer.importing import import_study
from tests.cast import opened, with_token
from tests.elicitation.exchange.test_transfer import SMALL, export_zip, files_in, zipped
from tests.validation.studies import build, build_from_scratch
from validation.expectations.actions import add_expectation
from validation.expectations.exchange import report
from validation.expectations.queries import checks_of, expectations_met
from validation.maths.expectations import Check, Claim

HEADER = "expectation,given,variable,state,at_least,at_most,citation\n"
PAIN = '"{""pain"": ""YES""}"'
# P(Sciatica | Pain) = 0.2 × 0.8 ÷ (0.2 × 0.8 + 0.8 × 0.1) = 2/3. Nobody has a rash.
TABLES = """variable,given,state,probability
Sciatica,,no,0.8
Sciatica,,yes,0.2
Pain,"{""Sciatica"": ""no""}",no,0.9
Pain,"{""Sciatica"": ""no""}",yes,0.1
Pain,"{""Sciatica"": ""yes""}",no,0.2
Pain,"{""Sciatica"": ""yes""}",yes,0.8
Rash,,no,1
Rash,,yes,0
"""


def url(name, study, *args):
    return reverse(f"validation:{name}", args=[study.pk, *args])


def command(tmp_path, rows):
    (tmp_path / "tables.csv").write_text(TABLES)
    (tmp_path / "e.csv").write_text(HEADER + rows)
    out, err = io.StringIO(), io.StringIO()
    call_command(
        "expectations", tmp_path / "tables.csv", tmp_path / "e.csv", stdout=out, stderr=err
    )
    return list(csv.reader(io.StringIO(out.getvalue()))), err.getvalue()


def store(study, by, **priors):
    nodes = (Node(name, ("no", "yes"), (), np.array([1 - p, p])) for name, p in priors.items())
    origin = NetworkVersion.Origin.IMPORTED
    return store_network(study=study, network=Network(tuple(nodes)), origin=origin, by=by)


def test_the_command_gives_bayes_rule_and_counts_a_limit_as_within(tmp_path):
    (header, *rows), notes = command(
        tmp_path,
        f"Likely,{PAIN},sciatica,yes,60%,,\nUnlikely,{PAIN},Sciatica,yes,,66.6,\n"
        f"Very likely,{PAIN},Sciatica,yes,66.7,90,\nExactly,,Pain,yes,24,24,\n"
        'Never,"{""Rash"": ""yes""}",Pain,yes,0,100,\n',
    )
    assert header == ["expectation", "probability", "met"]
    assert [row[2] for row in rows] == ["yes", "no", "no", "yes", "no"]
    assert [float(row[1]) for row in rows[:4]] == pytest.approx([2 / 3] * 3 + [0.24])
    assert rows[4][:2] == ["Never", ""]
    assert "“Never” cannot be checked" in notes
    assert "Rash" in notes


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,,Sciatika,yes,5,,", "Did you mean “Sciatica”"),
        ("A,,Sciatica,maybe,5,,", "has no state “maybe”"),
        ("A,,Sciatica,yes,,,", "Give a lower limit"),
        ("A,,Sciatica,yes,50,5,", "Nothing is at least 50% and at most 5%"),
        ("A,,Sciatica,yes,101,,", "from 0 to 100"),
        (f"A,{PAIN},Pain,yes,5,,", "cannot also be a finding"),
        ("A,Pain,Sciatica,yes,5,,", "JSON object"),
    ],
)
def test_a_faulty_row_is_refused_with_its_place(tmp_path, row, cause):
    with pytest.raises(CommandError, match=f"e.csv, row 2: .*{cause}"):
        command(tmp_path, row)


@pytest.mark.parametrize(
    ("probability", "text"), [(0.049996, "4.9996"), (2 / 3, "66.7"), (1e-7, "0.00001"), (1, "100")]
)
def test_a_result_is_never_rounded_over_its_limit(probability, text):
    assert Check(Claim({}, "A", "yes", at_least=5), probability).percent_text == text


def test_a_typed_expectation_fails_is_traced_and_outlives_a_renaming(study, panel, team_client):
    version = build_from_scratch(study, panel)
    keys, add = version.variable_keys, url("add_expectation", study)
    typed = {
        "given0": f"{keys['Leg pain']}=1",
        "target": f"{keys['Sciatica']}=1",
        "citation": "<b>Simulated</b>",
    }
    assert "Give a lower limit" in team_client.post(add, typed).text
    page = team_client.post(add, typed | {"at_least": 80}, follow=True).text
    assert "Version 1: 0 of 1 met" in page
    assert "&lt;b&gt;Simulated" in page
    assert "0 of 1 met" in team_client.get(version.get_absolute_url()).text
    [(row, check)] = checks_of(version).items()
    assert check.probability == pytest.approx(2 / 3, abs=0.01)

    traced = team_client.get(url("trace_expectation", study, 1, row.pk))
    drivers = {driver.label: driver for driver in traced.context["drivers"]}
    assert drivers["Sciatica"].higher
    assert not drivers["Leg pain (reference group)"].higher
    place = version.network.names.index("Leg pain")
    assert reverse("bnbuild:reasons", args=[study.pk, 1, place]) in traced.text
    assert f'value="{drivers["Sciatica"].key}"' in traced.text

    study.variables.filter(name="Sciatica").update(name="Root pain")
    assert build(study).problems == []
    change = url("change_expectation", study, row.pk)
    page = team_client.post(change, typed | {"at_least": 60}, follow=True).text
    assert "“Root pain: yes” should be at least 60%" in page
    assert "Version 2: 1 of 1 met" in page
    assert "Version 1: 1 of 1 met" in page

    team_client.post(url("send_back", study), {"question": drivers["Sciatica"].key})
    assert [i.key for i in opened(study, "probabilities").items.all()] == [drivers["Sciatica"].key]
    team_client.post(url("remove_expectation", study, row.pk))
    assert not study.expectations.exists()


def test_one_that_a_version_cannot_check_says_why_and_is_not_met(study, researcher, team_client):
    first = store(study, researcher, A=0.3, B=0.5, C=0.5)
    for findings, variable in (({"B": "yes"}, "A"), ({"C": "yes"}, "A"), ({}, "C"), ({}, "A")):
        add_expectation(study=study, claim=Claim(findings, variable, "yes", 10), by=researcher)
    second = store(study, researcher, A=0.3, B=0)
    assert [str(expectations_met(each)) for each in (first, second)] == ["4 of 4 met", "1 of 4 met"]
    page = team_client.get(url("expectations", study)).text
    assert page.count("Cannot be checked") == 3
    assert page.count("“C = yes” has changed or left the network") == 2
    assert page.count("Version 1: 30%, met") == 3
    *_, table = report(study)
    assert [row[2] for row in table.rows] == ["", "", "", "30"]


def test_an_upload_is_added_whole_and_once(study, researcher, team_client):
    store(study, researcher, A=0.3)

    def upload(content):
        file = SimpleUploadedFile("e.csv", content)
        return team_client.post(url("upload_expectations", study), {"file": file}, follow=True).text

    good = (HEADER + "=Rare,,A,yes,,5,Simulated\n,,A,no,1,,\n").encode()
    assert "e.csv, row 4" in upload(good + b"Other,,Z,yes,1,,\n")
    assert not study.expectations.exists()
    assert "Added 2 expectations" in upload(good)
    assert "already had 2" in upload(
        team_client.get(url("download_expectations", study)).getvalue()
    )


def test_the_api_adds_checks_changes_and_removes(study, researcher):
    store(study, researcher, A=0.3, B=0.5)
    api, json = with_token(researcher), {"content_type": "application/json"}
    path = reverse("api:expectations", args=[study.pk])
    fields = {"given": {"b": "yes"}, "variable": "A", "state": "yes"}
    assert api.post(path, fields, **json).status_code == 400
    added = api.post(path, fields | {"at_most": 10}, **json).json()
    assert (added["probability"], added["met"]) == (pytest.approx(0.3), False)
    assert api.put(f"{path}{added['id']}/", fields | {"at_most": 30}, **json).json()["met"]
    assert api.get(reverse("api:check_expectations", args=[study.pk, 1])).json()[0]["met"]
    api.delete(f"{path}{added['id']}/")
    assert api.get(path).json() == []


def test_they_survive_a_typed_folder_and_then_an_export(researcher):
    text = HEADER + 'Old,"{""=Age"": ""yes""}",Fracture,yes,20.0,60.0,Simulated\n'
    folder = {name: SMALL[name] for name in ("variables.csv", "links.csv", "answers.csv")}
    study = import_study(source=zipped(folder | {"expectations.csv": text}), by=researcher)
    content = export_zip(study)
    assert files_in(content)["expectations.csv"] == text
    copy = import_study(source=("study.zip", content), by=researcher)
    [check] = checks_of(copy.networks.last()).values()
    assert check.claim == Claim({"=Age": "yes"}, "Fracture", "yes", 20, 60, "Old", "Simulated")
    assert check.met
