"""Each sheet, column and file is read, named as unused, or refused by name."""

import io
import re
import zipfile

import openpyxl
import pytest

from bnbuild.files.formats import read_network
from elicitation.errors import InputError
from elicitation.files import sources, tables
from elicitation.files.folder import StudyFolder
from elicitation.files.notes import notes_to
from elicitation.files.tables import read_table, stream_table
from validation.files.cases import read_outcome

HEAD = ["round", "panellist", "percent"]
ANSWERS = "panellist,variable,percent\n"


@pytest.fixture
def notes():
    with notes_to((heard := []).append):
        yield heard


def workbook(merged=(), style=None, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    if style:
        sheet["C2"].number_format = style
    book.save(saved := io.BytesIO())
    return "t.xlsx", saved.getvalue()


def read(file):
    file = ("t.csv", file.encode()) if isinstance(file, str) else file
    return read_table(file, required=HEAD[1:], optional=HEAD[:1])


def cells(table):
    return [" ".join(map(row.text, HEAD)) for row in table.rows]


def folder(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return StudyFolder(tmp_path)


def percents(study):
    table = study.table("answers", required=["panellist", "variable", "percent"])
    return [row.number_in("percent", percent=True) for row in table.rows]


def test_every_sheet_with_the_header_is_read_and_the_others_are_named(notes):
    second = [["Typed later"], HEAD[::-1], [7, "B", 2]]
    table = read(workbook(Key=[["percent", "Out of 100"], ["x"]], A=[HEAD, [1, "A", 5]], B=second))
    assert cells(table) == ["1 A 5", "2 B 7"]
    assert table.rows[1].problem("Wrong.") == "t.xlsx, sheet “B”, row 3: Wrong."
    assert notes == ["t.xlsx: Unused sheets: “Key”."]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (HEAD, ["round", "panelist", "percent"], "sheet “R2”, row 1: .* Is it “panelist”"),
        (HEAD, HEAD[1:], "Add the column “round” to “R2”"),
        (HEAD[1:], HEAD[1:], "Add the column “round” to “R1”, “R2”"),
    ],
)
def test_sheets_that_cannot_be_joined_are_refused_by_name(first, second, message):
    with pytest.raises(InputError, match=message):
        read(workbook(R1=[first, [1, 1]], R2=[second, [2, 2]]))


def test_patients_on_two_sheets_are_refused_by_name():
    with pytest.raises(InputError, match="“North”, “South”"):
        stream_table(workbook(North=[["Age"], [1]], South=[["Age"], [2]]), optional=["Age"])


@pytest.mark.parametrize(
    ("value", "style"),
    [(0.15, "0.0%_)"), (0.15, "0%;[Red]-0%;-"), (0.15, "0%;@"), (15, "0.0\\%"), (15, '0" %"')],
)
def test_a_percentage_is_what_excel_shows(value, style):
    assert cells(read(workbook(style=style, A=[HEAD, [1, "A", value]]))) == ["1 A 15%"]


def test_a_merged_cell_is_in_each_row_and_column_that_it_covers():
    rows = [["Title"], HEAD, [2, "A", 5], [None, "B", 6], [3, None, 7]]
    table = read(workbook(merged=["A1:C1", "A3:A4", "A5:B5"], A=rows))
    assert cells(table) == ["2 A 5", "2 B 6", "3 3 7"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Round no.,panellist,percent\n2,A,5", "Is “Round no.” the column “round”"),
        ("rounds,panellist,percent\n2,A,5", "Is “rounds” the column “round”"),
        ('panellist,percent\nA,5\nB,"\nC,"\nD,6', "row 3: .* ditto"),
        ('panellist,percent\nA,5\n",6\n",7', "row 3: .* ditto"),
        ('panellist,percent\nA,5\n"""",6', "row 3: .* ditto"),
        ('round,panellist,percent\n1,A,5\n",",6', "row 3: .* ditto"),
    ],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_other_columns_are_named_and_a_repeated_header_is_no_row(notes):
    assert cells(read("panellist,percent,why,\nA,5,x,y\npanellist,percent,why,")) == [" A 5"]
    assert notes == [
        "t.csv: Unused columns: “why”.",
        "t.csv: Column 4 has no heading, and is unused.",
    ]


@pytest.mark.parametrize(
    ("text", "blank"), [("a\n1\n\n2\n\n", [3]), ("a,b\n1,1\n\n,\n2,2\n,\n", [4, 6])]
)
def test_a_patient_with_nothing_recorded_keeps_their_row(text, blank):
    assert len([*stream_table(("t.csv", text.encode()), blank_rows=(found := []))[2]]) == 2
    assert found == blank


def test_blank_rows_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="at most"):
        read("panellist,percent\n" + ",\n" * 11)


@pytest.mark.parametrize(
    "name",
    [
        "literature.csv.csv",
        "literature.xls",
        "Literature (1).csv",
        "litrature.csv",
        "literature",
        "extra/literature.csv",
        "literature/a.csv",
    ],
)
def test_a_file_that_looks_like_a_table_is_refused_by_name(tmp_path, name):
    with pytest.raises(InputError) as caught:
        folder(tmp_path, {name: "x"}).has("literature")
    assert f"“{name}”" in str(caught.value)


def test_a_second_file_of_answers_and_misnamed_settings_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"answers2.csv"):
        percents(folder(tmp_path, {"answers.csv": ANSWERS, "answers2.csv": ANSWERS}))
    with pytest.raises(InputError, match=r"study.toml.txt"):
        folder(tmp_path, {"study.toml.txt": ""})


def test_litter_and_our_own_output_pass_in_silence_and_other_files_are_named(notes):
    names = [".DS_Store", "~$links.xlsx", "out/tables.csv", "out/network.bif", "Protocol.pdf"]
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name in ["__MACOSX/s/._links.csv", *(f"s/{name}" for name in names)]:
            archive.writestr(name, "")
    assert not StudyFolder(("s.zip", saved.getvalue())).has("links")
    assert notes == ["s.zip: Unused files: “Protocol.pdf”."]


def test_proportions_are_asked_about_and_study_toml_answers(tmp_path):
    with pytest.raises(InputError, match=r"Does 0.4 mean 0.4% or 40%.*answers_in"):
        percents(folder(tmp_path, {"answers.csv": ANSWERS + "A,x,0.07\nA,y,0.4"}))
    assert percents(folder(tmp_path, {"study.toml": 'answers_in = "proportions"'})) == [7, 40]
    assert percents(folder(tmp_path, {"study.toml": 'answers_in = "percentages"'})) == [0.07, 0.4]


def test_one_person_who_typed_proportions_is_asked_about(tmp_path):
    rows = "A,x,30\nA,y,60\nB,x,35\nB,y,70\nC,x,0.3\nC,y,0.6"
    with pytest.raises(InputError, match="row 6: No “percent” of C"):
        percents(folder(tmp_path, {"answers.csv": ANSWERS + rows}))


def test_a_networks_tables_may_pass_the_limits_of_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 1)
    monkeypatch.setattr(sources, "MAX_BYTES", 1)
    (path := tmp_path / "tables.csv").write_text(
        "variable,given,state,probability\nA,,n,.8\nA,,y,.2"
    )
    assert read_network(path)["A"].table.tolist() == [0.8, 0.2]


def test_a_row_of_totals_is_no_patient_with_an_outcome():
    with pytest.raises(InputError, match="row 3: This is a row of totals"):
        read_outcome(("t.csv", b"id,died\nA,1\nTotal,1"), "died", "1")


def test_the_fence_round_a_table_from_markdown_is_no_row():
    assert cells(read("```csv\npanellist,percent\nA,5\n```")) == [" A 5"]


def test_a_point_among_decimal_commas_may_mark_thousands():
    assert read("panellist;percent\nA;1.5\nB;1.300").rows[1].number_in("percent") == 1.3
    with pytest.raises(InputError, match="could mean 1,300 or 1300"):
        read("panellist;percent\nA;1,5\nB;1.300").rows[1].number_in("percent")


def test_a_formula_with_no_saved_result_is_refused_unless_its_sheet_is_unused():
    with pytest.raises(InputError, match="“Data”, cell C2: The formula has no saved result"):
        read(workbook(Data=[HEAD, [1, "A", "=5*3"]]))
    assert cells(read(workbook(Data=[HEAD, [1, "A", 15]], Sums=[["=5*3"]]))) == ["1 A 15"]


@pytest.mark.parametrize(("kind", "result"), [("n", "15"), ("str", "")])
def test_a_formula_is_read_as_its_saved_result(kind, result):
    name, content = workbook(Data=[HEAD, [1, "A", "=X1"]])
    cell = f'<c r="C2" t="{kind}"><f>X1</f><v>{result}</v></c>'.encode()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(saved := io.BytesIO(), "w") as new,
    ):
        for part in old.namelist():
            new.writestr(part, re.sub(rb'<c r="C2".*?</c>', cell, old.read(part)))
    assert cells(read((name, saved.getvalue()))) == [f"1 A {result}"]
