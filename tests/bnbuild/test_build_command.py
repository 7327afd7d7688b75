import csv
import json
import re

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from bnbuild.files.folder_report import folder_report
from bnbuild.files.formats import read_network
from bnbuild.maths.build import Build
from bnbuild.maths.network import Network
from elicitation.files.folder import StudyFolder
from tests.bnbuild.networks import binary
from tests.shared import shared


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def cells(path):
    return {
        (r["variable"], frozenset(json.loads(r["given"] or "{}").items()), r["state"]): float(
            r["probability"]
        )
        for r in rows(path)
    }


def built(case, out):
    call_command("build", shared(f"cases/{case}"), out=out)
    return read_network(out / "network.xmlbif")


def test_a_unanimous_panel_gives_the_reference_tables(tmp_path):
    built("models", tmp_path)
    expected = cells(shared("cases/expected/models-tables.csv"))
    assert cells(tmp_path / "tables.csv") == pytest.approx(expected, rel=0.001)
    models = {row["variable"]: row["model"] for row in rows(tmp_path / "fits.csv")}
    assert (models["Fracture"], models["Night pain"]) == ("logistic", "noisy-or")


def test_real_forecasts_pool_to_a_brier_score_within_the_reference(tmp_path):
    network = built("replicats", tmp_path)
    errors = [
        network[f"Claim {row['paper_id']}"].table[1] - float(row["outcome"])
        for row in rows(shared("data/panels/aggrecat_data_outcomes.csv"))
    ]
    assert np.mean(np.square(errors)) <= 0.155


def test_the_back_pain_network_names_the_diagnosis_of_real_patients(tmp_path):
    network = built("back-pain", tmp_path)
    mechanism = network["Mechanism"]

    def is_right(patient):
        signs = (node for node in network.nodes if node.parents)
        likelihoods = [sign.table[:, sign.states.index(patient[sign.name])] for sign in signs]
        posterior = mechanism.table * np.prod(likelihoods, axis=0)
        return mechanism.states[posterior.argmax()] == patient["Mechanism"]

    assert np.mean([is_right(p) for p in rows(shared("cases/back-pain-patients.csv"))]) >= 0.89


@pytest.mark.parametrize(
    ("answers", "problem"),
    [
        ("P1,Fall,,yes,50\nP1,Fall,,no,30", "answers.csv, row 2: The shares for “Fall” total 80"),
        ("P1,Fall,,yes,50", r"(?s)“Pain” given Fall = no\..*“Pain” given Fall = yes\."),
    ],
)
def test_bad_or_missing_answers_are_named_and_nothing_is_written(tmp_path, answers, problem):
    (tmp_path / "variables.csv").write_text(
        "variable,category,kind,states\nFall,risk,binary,no|yes\nPain,sign,binary,no|yes"
    )
    (tmp_path / "links.csv").write_text("cause,effect\nFall,Pain")
    (tmp_path / "answers.csv").write_text(f"panellist,variable,given,state,percent\n{answers}")
    with pytest.raises(CommandError, match=problem):
        call_command("build", tmp_path, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_exports_report_follows_its_merges_and_frozen_rounds(tmp_path):
    files = {
        "variables": "variable,category\nAge,risk\nFlu,judgement",
        "candidates": "variable,category,suggestion,merged_into\nAge,,,\nYears,,,Age\nFlu,,,",
        "rankings": "panellist,variable,category,position\n"
        "a,Age,risk,1\nb,Age,risk,1\nc,Years,risk,1",
        "asked": "round,variable,risk,judgement,sign,treatment,out\n1,Age,,,,,\n1,Years,,,,,",
        "ratings": "panellist,cause,effect,score\na,Age,Flu,2\nb,Age,Flu,2\nc,Age,Flu,3",
        "rounds": "stage,round,panel_size,submitted,settings\nvariables,1,4,4,{}\n"
        'structure,1,4,3,"{""fixed_ipr"": 0.5}"',
    }
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
    html = folder_report(StudyFolder(tmp_path), Build(Network((binary("Age", [], 0.5),)), (), {}))
    text = " ".join(re.sub("<[^>]+>", " ", html).split())
    assert "Age Risk factor contested 75 " in text  # Three of the four who submitted.
    assert "Years" not in text
    assert "Age Flu 3 2 0.8 1.73 open" in text
    assert "its IPR is at most 0.5" in text
