import csv
import io

import pytest
from django.core.management import CommandError, call_command

from tests.elicitation.statements import enlight


@pytest.fixture
def run(tmp_path):
    def consensus(content, settings=""):
        (tmp_path / "statements.csv").write_bytes(content.encode())
        (tmp_path / "study.toml").write_text(settings)
        out, notes = io.StringIO(), io.StringIO()
        call_command("consensus", tmp_path, stage="statements", stdout=out, stderr=notes)
        return out.getvalue(), notes.getvalue()

    return consensus


def brief(text):
    return [
        (r["item"], r["n"], r["median"], r["unsure"]) for r in csv.DictReader(io.StringIO(text))
    ]


def test_an_unedited_export_gives_its_authors_proportions(run):
    text, notes = run(enlight.export().decode())
    enlight.assert_as_published(text)
    assert "taken as 1–7" in notes


def test_long_form_tells_blank_from_dont_know_and_ignores_case(run):
    text, _ = run("panellist,item,score\na,Rest,9\nb,rest,7\nc,Rest,\nd,Rest,X\na,Rest,9\n")
    assert brief(text) == [("Rest", "2", "8.0", "1")]


def test_items_that_differ_by_a_full_stop_are_pointed_out(run):
    assert "“Rest”, “Rest.”" in run("panellist,item,score\na,Rest,9\nb,Rest.,7\n")[1]


def test_columns_that_are_not_items_are_left_out_and_named(run):
    text, notes = run(
        "ID,Timestamp,Years of practice,Duration of rest,Why?\n"
        "1,2030-01-31 10:00,3,8 - Highly,Because\n2,2030-01-31 11:00,8,10 - Unable to score,\n"
    )
    assert brief(text) == [("Duration of rest", "1", "8.0", "1")]
    assert all(name in notes for name in ("ID", "Timestamp", "Years of practice", "Why?"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A,B\n" + "5,4\n" * 25, "statement_scale_high"),
        ("A,B\n0,9\n9,9\n7.5,9\n", "(?s)statement_scale_low.*“7.5” mean .row 4"),
        ("A,A\n9,1\n", "“A” twice"),
        ("A,,B\n9,1,9\n8,2,9\n", "“column B” has no heading.*statement_columns"),
        ("7,2\n8,3\n", "ratings, not headings"),
        ("ID,A\n1,9\n1,8\n", "same person as row 3.*statement_skip_rows"),
        ("panellist,item,score\na,A,9\na,A,8\n", "twice, differently"),
        ("A,B\nAgree,Disagree\n", "statement_scale_high"),
        ("A,B\nRed,Blue\n", "No column holds ratings.*statement_columns"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(run, content, cause):
    with pytest.raises(CommandError, match=cause):
        run(content)


def test_a_stated_scale_uses_percent_agreement(run):
    text, _ = run("A,B\n" + "4,0\n" * 25, "statement_scale_low = 0\nstatement_scale_high = 4")
    assert [row["verdict"] for row in csv.DictReader(io.StringIO(text))] == ["accepted", "rejected"]
