import csv
import io
import json
from collections import Counter
from xml.etree.ElementTree import fromstring

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from elicitation.jobs import run_waiting
from tests.probabilities.studies import confirm_structure


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def folder(tmp_path):
    rows = [f"{name},risk,binary,no|yes\n" for name in "ABC"] + ["<D>,judgement,binary,no|yes\n"]
    (tmp_path / "variables.csv").write_text("variable,category,kind,states\n" + "".join(rows))
    (tmp_path / "links.csv").write_text("cause,effect\nA,<D>\nB,<D>\nC,<D>\n")
    return tmp_path


@pytest.mark.parametrize(("options", "most"), [((), 8), (("--at-once",), 1)])
def test_batches_end_within_budget_and_build_a_network_to_rehearse(folder, options, most):
    asked = []
    for _ in range(most + 1):
        text = run("questions", folder, "--panel", 4, "--per-person", 7, *options)
        asked += [row[:3] for row in list(csv.reader(io.StringIO(text)))[1:]]
        with (folder / "answers.csv").open("w") as file:
            header = ["panellist", "variable", "given", "state", "percent"]
            csv.writer(file).writerows([header, *([*row, "yes", 20] for row in asked)])
    assert text == "panellist,variable,given,text\n"
    assert Counter(row[0] for row in asked) == dict.fromkeys(["P01", "P02", "P03", "P04"], 7)
    assert len(set(map(tuple, asked))) == 28
    run("build", folder, "--out", folder / "out")
    rehearsal = ("rehearse", folder / "out/tables.csv", "--panel", 6, "--per-person", 9)
    report, in_turn = (json.loads(run(*rehearsal, *how)) for how in ((), ("--in-turn",)))
    assert report["error"] != in_turn["error"]
    assert report["answers"] <= 54
    assert 0 < report["error"] < 10


def test_each_person_gets_a_sheet_to_print(folder):
    page = run("questions", folder, "--panel", 4, "--per-person", 7, "--at-once", "--html")
    assert (page.count("<section>"), page.count("<li>")) == (4, 28)
    assert "&lt;D&gt;" in page


@pytest.mark.parametrize("options", [(), ("--html",)])
def test_questions_about_a_treatment_say_what_improvement_means(folder, options):
    with (folder / "variables.csv").open("a") as file:
        file.write("Usual care,treatment,binary,no|yes\n")
    (folder / "study.toml").write_text('improvement = "half the pain in a month"')
    text = run("questions", folder, "--panel", 4, "--per-person", 9, "--at-once", *options)
    assert "(half the pain in a month)" in text


def test_a_panel_of_nobody_is_refused(folder):
    with pytest.raises(CommandError, match="--panel: must be from 1 to 500"):
        run("questions", folder, "--panel", 0, "--per-person", 7)


def test_a_structure_with_no_network_is_rehearsed_and_plotted(study, team_client):
    confirm_structure(study)
    url = reverse("bnbuild:rehearsal", args=[study.pk])
    options = {"version": 0, "panel": 6, "minutes": 4, "dropout": 0, "bias": 0, "seed": 1}
    options["people"] = "human"
    assert (
        "Waiting for a worker" in team_client.post(url, options | {"repeats": 1}, follow=True).text
    )
    run_waiting()
    assert team_client.get(study.jobs.last().get_absolute_url()).url == url
    plot = fromstring(team_client.get(url + "?download=minutes").getvalue())
    assert {"Panellists: 4", "Panellists: 6", "Panellists: 9"} <= set(plot.itertext())
    assert [run["each"] for run in study.rehearsals.get().runs[:3]] == [6, 8, 12]
    team_client.post(url, options | {"repeats": 1, "in_turn": "on"})
    run_waiting()
    batches, in_turn = study.rehearsals.order_by("pk")
    assert batches.runs != in_turn.runs
    assert "finished before the next started" in team_client.get(url).text
