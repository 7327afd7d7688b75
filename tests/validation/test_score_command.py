import csv
import io
import re

import numpy as np
import openpyxl
import pytest
from django.core.management import CommandError, call_command

from bnbuild.files.tables_csv import tables_csv_text
from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network, Node
from elicitation.errors import InputError
from elicitation.files import sources, tables
from tests.bnbuild.networks import awkward_network, either_network
from validation.files.cases import read_cases

GIVEN_LUNG, GIVEN_NO_LUNG = 0.1 / 0.11, 0.9 / 1.89  # Smoking, by Bayes' rule.


@pytest.fixture
def score(tmp_path, capsys):
    """Each patient's probability of “yes” for each target, and what went to standard error."""

    def run(text, *targets):
        (tmp_path / "tables.csv").write_text(tables_csv_text(either_network()))
        (tmp_path / "cases.csv").write_text(text, encoding="utf-8")
        call_command("score", tmp_path / "tables.csv", tmp_path / "cases.csv", "--target", *targets)
        out, err = capsys.readouterr()
        rows = [row for row in csv.DictReader(io.StringIO(out)) if row["state"] == "yes"]
        assert [int(r["row"]) for r in rows] == [i // len(targets) + 1 for i in range(len(rows))]
        return [float(row["probability"]) if row["probability"] else None for row in rows], err

    return run


def test_blanks_na_and_question_marks_are_unobserved(score):
    found, err = score("id,LUNG\n1,Yes\n2,?\n3,NA\n4,\n5,no\n", "Smoke")
    assert found == pytest.approx([GIVEN_LUNG, 0.5, 0.5, 0.5, GIVEN_NO_LUNG])
    assert "Unused columns: “id”." in err


def test_a_targets_own_column_is_never_evidence(score):
    found, _ = score("smoke,tub,lung\nno,not recorded,yes\n", "smoke", "tub")
    assert found == pytest.approx([GIVEN_LUNG, 0.01])


def test_one_impossible_patient_does_not_spoil_the_batch(score):
    found, err = score("either,lung,tub\nyes,yes,no\nyes,no,no\nno,no,no\n", "smoke")
    assert found == pytest.approx([GIVEN_LUNG, None, GIVEN_NO_LUNG])
    assert "cases.csv, row 3: The findings “tub = no”, “lung = no” and “either = yes”" in err


def test_a_patient_with_nothing_recorded_keeps_their_row_but_an_empty_line_is_nobody(score):
    found, err = score("\ufeffClinic list\n\nlung;tub\n;\nyes;no\n\nno;no\n\n", "smoke")
    assert found == pytest.approx([0.5, GIVEN_LUNG, GIVEN_NO_LUNG])
    assert "row 4: Every cell is blank" in err


def test_a_header_alone_gives_no_rows(score):
    assert score("lung,tub\n", "smoke") == ([], "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lung\nyes\nmaybe\n", "cases.csv, row 3: “lung” has no state “maybe”"),
        ("a,b\n1,2\n", "No column is named after a variable"),
        ("lung,Lung\nyes,no\n", "“lung” more than once"),
    ],
)
def test_a_file_that_cannot_be_scored_is_refused(score, text, message):
    with pytest.raises(CommandError, match=message):
        score(text, "smoke")


def test_a_hundred_thousand_patients_each_get_their_own_result(score):
    found, _ = score("lung\n" + "yes\nno\n?\nno\nyes\n" * 20_000, "smoke")
    expected = [GIVEN_LUNG, GIVEN_NO_LUNG, 0.5, GIVEN_NO_LUNG, GIVEN_LUNG] * 20_000
    assert max(abs(a - b) for a, b in zip(found, expected, strict=True)) < 1e-12


@pytest.mark.parametrize(
    ("place", "typed", "state"),
    [
        (2, "None", 0),
        (2, "NA", UNOBSERVED),
        (4, "NA", 2),
        (5, "2.0", 1),
        (6, "0,50", 0),
        (3, "-ve", 0),
    ],
)
def test_a_cell_is_a_state_before_it_is_anything_else(place, typed, state):
    network = awkward_network()
    text = io.StringIO()
    csv.writer(text).writerows([[network.names[place]], [typed]])
    assert read_cases(("c.csv", text.getvalue().encode()), network).findings[0, place] == state


def test_a_gap_in_a_workbook_is_a_patient_with_no_findings(tmp_path):
    book = openpyxl.Workbook()
    for row in (["smoke"], ["yes"], [], ["no"]):
        book.active.append(row)
    book.save(tmp_path / "c.xlsx")
    findings = read_cases(tmp_path / "c.xlsx", either_network()).findings
    assert findings[:, 0].tolist() == [1, UNOBSERVED, 0]


def test_a_file_with_only_the_target_gives_everyone_the_prior(score):
    assert score("smoke\nyes\nno\n", "smoke")[0] == pytest.approx([0.5, 0.5])


def test_patients_keep_their_numbers_and_results_from_block_to_block(tmp_path, monkeypatch):
    monkeypatch.setattr("validation.files.cases.PATIENTS_PER_BLOCK", 2)
    cause = Node("A", ("no", "yes"), (), np.array([0.5, 0.5]))
    sign = Node("B", ("no", "yes", "never"), ("A",), np.array([[0.75, 0.25, 0], [0.25, 0.75, 0]]))
    (tmp_path / "n.csv").write_text(tables_csv_text(Network((cause, sign))))
    (tmp_path / "c.csv").write_text("B\nno\nyes\n?\nnever\nyes\n")
    out, err = io.StringIO(), io.StringIO()
    files = tmp_path / "n.csv", tmp_path / "c.csv"
    call_command("score", *files, "--target", "A", stdout=out, stderr=err)
    assert out.getvalue().splitlines()[2::2] == [
        *("1,A,yes,0.25", "2,A,yes,0.75", "3,A,yes,0.5", "4,A,yes,", "5,A,yes,0.75")
    ]
    assert "row 4 of the patients" in err.getvalue()


def test_a_misspelt_column_is_refused_unless_the_variable_has_its_own(score):
    with pytest.raises(CommandError, match="Is “eithre” the variable “either”"):
        score("lung,eithre\nyes,yes\n", "smoke")
    found, err = score("lung,either,eithre\nyes,yes,no\n", "smoke")
    assert found == pytest.approx([GIVEN_LUNG])
    assert "Unused columns: “eithre”." in err


def test_blank_rows_keep_their_places_among_blocks(score, monkeypatch):
    monkeypatch.setattr("validation.files.cases.PATIENTS_PER_BLOCK", 2)
    found, err = score("id,lung\n1,yes\n,\n2,no\n,\n3,no\n4,yes\n,\n", "smoke")
    lung, no_lung = GIVEN_LUNG, GIVEN_NO_LUNG
    assert found == pytest.approx([lung, 0.5, no_lung, 0.5, no_lung, lung, 0.5])
    assert re.findall(r"row (\d): Every cell is blank", err) == ["3", "5", "8"]


def test_a_bad_row_in_the_last_block_leaves_nothing_printed(score, monkeypatch, capsys):
    monkeypatch.setattr("validation.files.cases.PATIENTS_PER_BLOCK", 2)
    with pytest.raises(CommandError, match="row 7: “lung” has no state “maybe”"):
        score("id,lung\n" + "1,yes\n" * 5 + "2,maybe\n", "smoke")
    assert capsys.readouterr() == ("", "")


def test_a_file_on_disk_may_hold_more_than_an_upload_up_to_its_own_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 10)
    monkeypatch.setattr(tables, "MAX_CELLS", 2)
    (path := tmp_path / "c.csv").write_text("lung\n" + "yes\n" * 5)
    assert read_cases(path, either_network()).file_rows == (2, 3, 4, 5, 6)
    with pytest.raises(InputError, match="over the limit"):
        read_cases(("c.csv", path.read_bytes()), either_network())
    monkeypatch.setattr(tables, "MAX_STREAMED_CELLS", 4)
    with pytest.raises(InputError, match="row 6: A table may hold"):
        read_cases(path, either_network())
    monkeypatch.setattr(sources, "MAX_STREAMED_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read_cases(path, either_network())


@pytest.mark.parametrize("chance", [0, 1, 1 / 3, 0.1 + 0.2, 1e-5, 1e-7 / 3, 1e-30 / 7, 1e-290])
def test_a_probability_is_printed_to_fifteen_digits_however_small(tmp_path, capsys, chance):
    cause = Node("A", ("yes", "no"), (), np.array([chance, 1 - chance]))
    (tmp_path / "n.csv").write_text(tables_csv_text(Network((cause,))))
    (tmp_path / "c.csv").write_text("A\nyes\n")
    call_command("score", tmp_path / "n.csv", tmp_path / "c.csv", "--target", "A")
    printed = capsys.readouterr().out.splitlines()[1].removeprefix("1,A,yes,")
    assert float(printed) == pytest.approx(chance, rel=1e-14, abs=0)
    assert printed == f"{chance:.15g}" or chance < 1e-4
