"""Intervals from the commands and the API, and a study folder standing for a network."""

import csv
import io
import shutil
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from scipy.stats import beta

from bnbuild.maths.inference import UNOBSERVED, Engine
from bnbuild.maths.inference.intervals import intervals
from bnbuild.maths.network import Network, Node
from bnbuild.maths.uncertainty import from_counts, table_draws
from tests.bnbuild.networks import either_network
from tests.shared import ROOT
from tests.test_api import Script
from tests.validation.test_explorer import stored

SAMPLE = ROOT / "docs/sample"
NUMBERS = ("probability", "low", "high")
FEVER = Network(
    (
        Node("Ill", ("no", "yes"), (), np.array([0.8, 0.2])),
        Node("Fever", ("no", "yes"), ("Ill",), np.array([[1, 0], [0.4, 0.6]])),
        Node("Rash", ("no", "yes"), ("Fever",), np.array([[0.9, 0.1], [0.5, 0.5]])),
    )
)


@pytest.fixture
def rows(capsys):
    def run(*arguments):
        call_command(*map(str, arguments))
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return run


def numbers(rows):
    return np.array([[float(row[key]) for key in NUMBERS] for row in rows])


def test_many_patients_get_the_intervals_that_each_would_alone(monkeypatch):
    monkeypatch.setattr("bnbuild.maths.inference.intervals.MOST_HELD", 300)
    network = either_network()
    draws = table_draws(network, from_counts(network, dict.fromkeys(network.names, 30)), 10)
    findings = np.random.default_rng(0).integers(UNOBSERVED, 2, (40, len(network.names)), np.int32)
    findings[:, :2] = UNOBSERVED
    engine, targets = Engine(network), network.names[1::-1]
    assert len(np.unique(findings, axis=0)) > 10  # In several blocks.
    together = intervals(engine, findings, targets, draws)
    for place, case in enumerate(findings):
        for name, ends in intervals(engine, case[None], targets, draws).items():
            assert together[name][place] == pytest.approx(ends[0])


def test_score_and_query_agree_on_a_study_folder_and_its_zip(rows, tmp_path):
    zipped = shutil.make_archive(tmp_path / "study", "zip", SAMPLE)
    (tmp_path / "cases.csv").write_text("Trauma,Tenderness\nno,yes\nyes,\n")
    scored = rows("score", zipped, tmp_path / "cases.csv", "--target", "Fracture", "--intervals")
    given = ("--given", "Trauma", "no", "--given", "Tenderness", "yes")
    asked = rows("query", SAMPLE, *given, "--intervals")
    assert list(asked[0]) == ["variable", "state", *NUMBERS]
    assert numbers(scored[:2]) == pytest.approx(numbers(asked))
    assert all(low < middle < high for middle, low, high in numbers(scored))
    assert numbers(scored)[3, 0] == pytest.approx(0.4, abs=0.03)  # They said 35, 40 and 45.
    assert list(rows("query", SAMPLE)[0]) == ["variable", "state", "probability"]


def test_a_stated_prevalence_is_exact_in_every_draw(rows):
    found = rows("query", SAMPLE, "--prevalence", "Trauma", "yes", 0.5, "--intervals")
    assert numbers(found[:2]) == pytest.approx(0.5)


def test_the_other_commands_take_a_study_folder(rows, tmp_path):
    rows("convert", SAMPLE, tmp_path / "built.csv")
    rest = ("--target", "Fracture", "--given", "Tenderness", "yes")
    folder, file = (rows("explain", each, *rest) for each in (SAMPLE, tmp_path / "built.csv"))
    assert float(folder[1]["support"]) == pytest.approx(float(file[1]["support"]))
    assert rows("testlinks", SAMPLE, SAMPLE / "cases.csv")


def test_a_network_file_is_refused_intervals():
    with pytest.raises(CommandError, match=r"network\.csv: .* no uncertainty.* study folder"):
        call_command("query", SAMPLE / "network.csv", "--intervals")


def test_query_and_score_do_not_load_the_estimator():
    code = (
        "import sys, bnbuild.management.commands.query, validation.management.commands.score\n"
        "assert not {'bnbuild.maths.build', 'scipy.optimize'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=SAMPLE.parents[1])


def test_the_api_gives_a_beta_distributions_ends(study, researcher):
    for uncertainty in (from_counts(FEVER, {"Rash": 99}), {}):
        stored(study, FEVER, uncertainty=uncertainty)
    api, fever = Script(researcher, study.pk), {"Fever": "yes"}
    alone = api("post", "networks/1/query/", findings=fever, intervals=True)
    ends = [alone[end]["Rash"]["yes"] for end in ("low", "high")]
    assert ends == pytest.approx(beta(50, 50).ppf([0.05, 0.95]), abs=0.02)
    score = {"targets": ["Rash"], "intervals": True}
    cases = [fever, fever | {"Ill": "no"}]
    first, impossible = api("post", "networks/1/score/", cases=cases, **score)["results"]
    assert [first[end]["Rash"]["yes"] for end in ("low", "high")] == pytest.approx(ends)
    assert impossible["low"] is impossible["high"] is None
    assert "no uncertainty" in str(api("post", "networks/2/score/", 400, cases=cases, **score))
    assert "1,000" in str(api("post", "networks/1/score/", 400, cases=[{}] * 1001, **score))
