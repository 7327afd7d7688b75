import json
import re
from io import StringIO

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from sklearn.metrics import f1_score

from bnbuild.actions.versions import store_network
from bnbuild.files.formats import read_network
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.jobs import run
from tests.shared import shared
from validation.decisions.actions import save_rule
from validation.files.triage import triage
from validation.files.triage_table import read_mentions, read_triage_table
from validation.maths.decision import DecisionPolicy
from validation.maths.triage.baselines import macro_f1
from validation.maths.triage.preprocessing import number_kept, prepare, split
from validation.models import LetterBatch
from validation.patients import spool
from validation.tasks import run_baselines

SMART = "data/patients/lowbackpain_smart2011.csv"
BIF = """network n {}
variable Path { type discrete [ 2 ] { rehab, surgery }; }
variable Weak { type discrete [ 2 ] { no, yes }; }
probability ( Path ) { table 0.5, 0.5; }
probability ( Weak | Path ) { (rehab) 0.6, 0.4; (surgery) 0.4, 0.6; }
"""


def simulated(sizes=(60, 45)):
    """The table is noise, and nine letters in ten ask for what was chosen."""
    rng, rows, mentions = np.random.default_rng(1), [], {}
    for n, path in enumerate(np.repeat(["rehab", "surgery"], sizes).tolist()):
        age = "" if n % 7 == 0 else int(rng.integers(20, 70))
        rows.append(
            [
                f"P{n}",
                500 + n,
                f"note {n}",
                age,
                str(rng.choice(["desk", "Manual", "manual", ""])),
                "yes",
                path,
            ]
        )
        asks = (path == "surgery") == (rng.random() < 0.9)
        mentions[f"P{n}"] = {"operation": "present" if asks else "absent"}
    text = csv_text(["patient", "ref", "remark", "Age", "Work", "Weak", "Path"], rows)
    return ("p.csv", text.encode()), mentions


def scores(figures):
    return [model["macro_f1"] for model in figures["models"].values()]


def test_the_models_learn_the_real_patients_diagnoses():
    out = StringIO()
    call_command("triage", str(shared(SMART)), "--target", "diagnosis", stdout=out)
    figures = json.loads(out.getvalue())
    assert min(scores(figures)) > 0.75
    assert len(figures["ranking"]) == 11
    for model in figures["models"].values():
        assert np.sum(model["confusion_matrix"], axis=1).tolist() == [figures["held_out"] / 3] * 3


def test_shuffled_outcomes_score_at_chance():
    header, *rows = (line.split(",") for line in shared(SMART).read_text().splitlines())
    outcomes = np.random.default_rng(0).permutation([row[-1] for row in rows]).tolist()
    text = csv_text(header, [[*row[:-1], o] for row, o in zip(rows, outcomes, strict=True)])
    figures = triage(("p.csv", text.encode()), "diagnosis")
    assert max(scores(figures)) < 1 / 3 + 2.5 * (2 / 9 / figures["held_out"]) ** 0.5


def test_held_out_patients_change_nothing_that_is_fitted():
    rng, outcomes = np.random.default_rng(0), np.repeat([0, 1], [30, 12])
    training, held = split(outcomes, rng)
    columns = {name: rng.normal(size=42) for name in "abc"}
    columns["a"][::3] = np.nan
    before = prepare(columns, outcomes, training, held, 0)
    for values in columns.values():
        values[held] = 1000
    outcomes[held] = 0
    after = prepare(columns, outcomes, training, held, 0)
    assert before.ranking == after.ranking
    assert np.array_equal(before.features, after.features)
    assert np.bincount(after.outcomes).tolist() == [26, 26]


def test_a_large_table_is_sampled_at_the_cost_of_its_largest_class():
    outcomes = np.repeat([0, 1], [9000, 200])
    training, held = split(outcomes, np.random.default_rng(0))
    assert np.bincount(outcomes[training]).tolist() == [1850, 150]
    assert np.bincount(outcomes[held]).tolist() == [50, 50]
    assert not set(training) & set(held)


def test_the_features_kept_hold_seventy_percent_of_the_positive_weight():
    assert number_kept(np.array([0.1, 0.4, -0.9, 0.3, 0.2])) == 2
    assert number_kept(np.array([-0.1, -0.2])) == 1


def test_macro_f1_agrees_with_scikit_learn():
    actual, named = np.random.default_rng(0).integers(4, size=(2, 60))
    assert macro_f1(actual, named) == pytest.approx(f1_score(actual, named, average="macro"))


def test_a_class_of_three_works_and_a_class_of_one_is_counted():
    name, content = simulated((20, 3))[0]
    figures = triage((name, content + b"P99,1,x,30,desk,no,other\nP98,2,y,30,desk,no,\n"), "Path")
    assert figures["held_out"] == 2
    assert figures["left_out"] == {"no_outcome": 1, "rare_outcome": 1}


def test_a_patient_with_two_rows_is_refused():
    name, content = simulated()[0]
    with pytest.raises(InputError, match="same as in row 2"):
        read_triage_table((name, content + b"p0,1,x,30,desk,no,rehab\n"), "Path")


def test_the_letters_commands_output_is_read():
    file = ("f.csv", b"patient,label,found\n1,fever,Denied\n1,pain,present\n")
    assert read_mentions(file) == {"1": {"fever": "denied", "pain": "present"}}


def test_the_command_joins_extracted_letters_and_a_mapped_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients = [(f"P{n}", "RS"[n % 2], n % 2) for n in range(18)]
    letters = [(patient, "Foot drop" if weak else "No foot drop") for patient, _, weak in patients]
    files = {
        "n.bif": BIF,
        "cases.csv": csv_text(["patient", "sent", "wk"], patients),
        "letters.csv": csv_text(["patient", "text"], letters[:16]),
        "mapping.csv": "column,variable,value,state\nsent,Path,R,rehab\nsent,Path,S,surgery\n"
        "wk,Weak,0,no\nwk,Weak,1,yes\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    call_command("letters", "starter", "letters.csv", stdout=(found := StringIO()))
    (tmp_path / "found.csv").write_text(found.getvalue())
    options = {"letters": "found.csv", "network": "n.bif", "mapping": "mapping.csv"}
    call_command("triage", "cases.csv", target="sent", stdout=(out := StringIO()), **options)
    figures = json.loads(out.getvalue())
    assert figures["patients_with_letters"] == 16
    assert "leg weakness = yes (denied in the letter)" in [r["feature"] for r in figures["ranking"]]
    assert figures["network"]["confusion_matrix"] == [[3, 0], [0, 3]]  # Weak means surgery.


@pytest.fixture
def finished(study, researcher, team_client):
    """The network has been updated twice, with patients who may be those held out."""
    network, last = read_network(("n.bif", BIF.encode())), None
    for origin in ("imported", "updated", "updated"):
        last = store_network(
            study=study, network=network, origin=origin, by=researcher, parent=last
        )
    file, mentions = simulated()
    packed = LetterBatch.packed(["operation"], mentions)
    batch = study.letter_batches.create(name="L", size=105, labels=["operation"], patients=packed)
    data = {"target": "Path", "seed": 0, "letters": batch.pk, "with_network": "on"}
    url = reverse("validation:start_baselines", args=[study.pk])
    team_client.post(url, data | {"file": SimpleUploadedFile(*file)})
    assert len([*spool.SPOOL.iterdir()]) == 1
    run(study.baseline_runs.get().job_id, run_baselines)
    return study.baseline_runs.get()


@pytest.fixture
def rare_surgery(study, researcher):
    network = read_network(("n.bif", BIF.encode()))
    version = store_network(study=study, network=network, origin="imported", by=researcher)
    save_rule(
        version=version, rule=DecisionPolicy(prevalences={("Path", "surgery"): 0.1}), by=researcher
    )


def test_the_network_is_tested_at_the_local_prevalence(rare_surgery, finished):
    # For a weak patient the odds of surgery are 0.1 × 0.6 to 0.9 × 0.4, so rehab is named.
    assert finished.result["network"]["confusion_matrix"] == [[15, 0], [15, 0]]


def test_letters_with_signal_raise_f1_and_only_results_are_kept(finished, study, team_client):
    result = finished.result
    assert min(scores(result)) > max(scores(result["without_letters"])) + 0.1
    assert result["ranking"][0]["feature"] == "operation (present in the letter)"
    assert result["identifier_columns"] == ["patient", "ref", "remark"]
    # Everyone is weak, so the network names surgery for all: F1 is 0 and 2/3.
    assert result["network"]["confusion_matrix"] == [[0, 15], [0, 15]]
    assert result["network"]["macro_f1"] == pytest.approx(1 / 3)
    assert result["network"]["version"] == 1
    assert not [*spool.SPOOL.iterdir()]
    assert not re.search(r"P\d|note \d", json.dumps(result))
    assert "(SVM) with letters" in team_client.get(finished.job.result_url).text
    team_client.post(
        reverse("validation:delete_baselines", args=[study.pk]) + f"?run={finished.pk}"
    )
    assert not study.baseline_runs.exists()
