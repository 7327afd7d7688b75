import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from bnbuild.actions.versions import store_network
from bnbuild.files.formats import WRITERS, read_network
from bnbuild.maths.network import Network
from bnbuild.maths.sampling import sample_patients
from elicitation.documents.blocks import Bullets
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.maths.categories import GENERAL, categories_json
from tests.bnbuild.networks import binary
from tests.cast import owner_of, run_waiting
from validation.accuracy.actions import updated_with
from validation.evidence.exchange import report
from validation.files.cases import Cases
from validation.patients.actions import store_dataset

A = binary("a", [], 0.5)
TRUTH = Network((A, binary("b", [], 0.5), binary("c", ["a"], [0.1, 0.9])))
PANELS = Network((A, binary("b", ["a"], [0.2, 0.8]), binary("c", [], 0.5)))


@pytest.fixture
def run(study, researcher, team_client):
    store_network(study=study, network=PANELS, origin="imported", by=researcher)
    findings = sample_patients(TRUTH, 1000, np.random.default_rng(0))
    cases = Cases("clinic", findings, tuple(range(1000)), (), (), {})
    dataset = store_dataset(study=study, name="Clinic", network=PANELS, cases=cases, by=researcher)

    def run(kind):
        url = reverse(f"validation:start_{kind}", args=[study.pk, dataset.pk])
        started = team_client.post(url)
        run_waiting()
        return team_client.get(started.url).url if started.status_code == 302 else started

    return run


def test_the_analyses_use_the_studys_own_words(run, study, researcher):
    study.cases, study.categories = "lakes", categories_json(GENERAL)
    study.save()
    roles = zip(PANELS.nodes, ("risk", "judgement", "risk"), strict=True)
    network = Network(tuple(replace(node, category=role) for node, role in roles))
    store_network(study=study, network=network, origin="imported", by=researcher)
    for kind in ("links", "strength", "update"):
        run(kind)
    text = str(list(report(study)))
    assert "What the lakes say" in text and ">Process<" in text and "Lakes learnt from" in text
    assert "patient" not in text.lower()


def test_revisions_become_versions_with_their_reasons(run, study, team_client):
    url = run("links")
    assert "Add a → c" in team_client.get(url).text
    for revision in [False, "a", "b"], [True, "a", "c"], [True, "a", "c"]:
        team_client.post(url, {"revision": json.dumps(revision), "reason": "Plausible"})
    newest = study.networks.last()
    assert (newest.number, newest.network.links) == (3, (("a", "c"),))
    assert newest.network["c"].table[:, 1] == pytest.approx([0.1, 0.9], abs=0.04)
    assert newest.settings["patients"] == study.datasets.get().fingerprint
    changes = [block for block in report(study) if isinstance(block, Bullets)][-1].items
    assert changes[0] == "Version 2 was made by dropping a → b (Plausible)."
    assert "curves are for version 1" in team_client.get(run("update")).text


def test_an_update_is_saved_once_with_its_uncertainty(run, study, team_client):
    url = run("update")
    assert "Experts only" in team_client.get(url).text
    team_client.post(url)
    team_client.post(url)
    newest = study.networks.last()
    assert (newest.number, newest.origin) == (2, "updated")
    assert newest.table_draws()["a"][1].std() == pytest.approx((0.25 / 1012) ** 0.5, rel=0.2)
    assert "count twice" in run("update").text


def test_patients_uploaded_again_do_not_count_twice(run, study, team_client):
    team_client.post(run("update"))
    cases = study.datasets.get().cases(PANELS)
    again = store_dataset(study=study, name="Again", network=PANELS, cases=cases, by=None)
    page = team_client.post(reverse("validation:start_update", args=[study.pk, again.pk]))
    assert "count twice" in page.text


def test_an_export_holds_no_patients_but_its_import_recognises_them(run, study, team_client):
    team_client.post(run("update"))
    cases, content = study.datasets.get().cases(PANELS), export_zip(study)
    copy = import_study(source=("study.zip", content), by=owner_of(study))
    assert not copy.datasets.exists()
    again = store_dataset(study=copy, name="Again", network=PANELS, cases=cases, by=None)
    assert updated_with(again) == {copy.networks.get(number=2).pk}
    study.datasets.all().delete()
    assert export_zip(study) == content


def test_strength_shows_rows_and_their_difference(run, team_client):
    url = run("strength")
    assert "furthest from the data" in team_client.get(url).text
    (gap,) = team_client.get(url, {"variable": "b"}).context["gap"]
    _, panel, _, low, high, _ = gap.rows[1]
    assert panel == pytest.approx(60)
    assert low < 0 < high


def test_the_commands_match_hand_calculations(tmp_path):
    network, cases, out = (tmp_path / name for name in ("n.csv", "cases.csv", "out.csv"))
    network.write_text(WRITERS["tables.csv"](PANELS))
    cases.write_text("a,b\nyes,yes\nno,no\n")
    call_command("testlinks", network, cases, stdout=(printed := io.StringIO()))
    (row,) = csv.DictReader(printed.getvalue().splitlines())
    assert float(row["log10_bdeu"]) == pytest.approx(np.log10((1 / 4) / (1 / 8)))
    call_command("update", network, cases, out=out, worth=4)
    assert read_network(out)["b"].table[1, 1] == pytest.approx(4.2 / 5)
    with pytest.raises(CommandError, match="worth must be"):
        call_command("update", network, cases, out=out, worth=float("nan"))
