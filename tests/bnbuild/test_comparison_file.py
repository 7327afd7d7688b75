import csv
import io

import pytest
from django.core.management import call_command

FILES = {
    "study.toml": 'format = 1\ntitle = "Fractures"\n',
    "variables.csv": "variable,category\nFracture,judgement\nFall,risk\nAge,risk\n",
    "links.csv": "cause,effect\n",
    "answers.csv": "panellist,variable,state,percent\n"
    + "".join(f"P{i},Fracture,yes,14\nP{i},Age,yes,40\n" for i in range(5)),
    "kept.csv": "variable,given,state,probability\nFall,,no,0.2\nFall,,yes,0.8\n",
    "literature.csv": "variable,state,percent,n,citation\n"
    "Fracture,yes,2,5000,Survey\nFall,yes,50,,Review\nAge,yes,40,100,Census\n",
}


def test_build_sets_each_figure_beside_the_network_and_names_conflicts(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    notes = io.StringIO()
    call_command("build", str(tmp_path), out=tmp_path / "out", stderr=notes)
    rows = csv.DictReader((tmp_path / "out" / "comparison.csv").read_text().splitlines())
    found = {
        row["citation"]: (float(row["before"]), float(row["after"]), row["conflict"])
        for row in rows
        if row["state"] == "yes"
    }
    assert found == {
        "Survey": pytest.approx((0.14, 0.02, "yes"), abs=0.005),
        "Review": pytest.approx((0.8, 0.8, "yes")),
        "Census": pytest.approx((0.4, 0.4, "no"), abs=0.005),
    }
    named = [name for name in found if f"({name}) conflicts" in notes.getvalue()]
    assert sorted(named) == ["Review", "Survey"]
