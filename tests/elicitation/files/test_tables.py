import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elicitation.errors import InputError
from elicitation.files import sheets, sources, tables
from elicitation.files.output import csv_text
from elicitation.files.tables import read_table


def read(content, name="t.csv"):
    content = content.encode() if isinstance(content, str) else content
    return read_table((name, content), required=["state", "most_likely"])


def values(table):
    return [(row.text("state"), row.number_in("most_likely", percent=True)) for row in table.rows]


def workbook(*rows, percent=None):
    book = openpyxl.Workbook()
    book.active.append(["Notes on a first sheet"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    if percent:
        sheet[percent].number_format = "0.0%"
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "state,most_likely\nNone,1.5\nNA,\n",
        "\ufeffstate;most_likely\r\nNone;1,5\r\nNA;\r\n",
        "state\tmost_likely\rNone\t1,5\rNA",
        "Round 1, typed from paper\n\n STATE ; Most likely ;\n;;\n None ;1.5 %;\n\nNA;;\n",
        'most_likely,notes,state\n"1,5","a;b\nc",None\n,,NA\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert values(read(text)) == [("None", 1.5), ("NA", None)]


def test_a_workbook_reads_as_the_spreadsheet_shows_it():
    content = workbook(["Title"], [], ["state", "most_likely"], [1, 0.07], percent="B4")
    table = read(content, "t.XLSX")
    assert values(table) == [("1", 7)]
    assert table.rows[0].number == 4


def test_row_numbers_count_titles_and_empty_rows_but_not_line_breaks_in_a_cell():
    table = read('Title\nstate,most_likely\n"a\nb",1\n\nc,2\n')
    assert table.rows[1].problem("Wrong.") == "t.csv, row 5: Wrong."


def test_free_form_headings_take_the_known_spelling_and_keep_the_rest():
    content = "Clinic list\nid,SÉVÉRITÉ,a b,a_b\n7,mild,x,y\n".encode()
    table = read_table(("t.csv", content), optional=["Sévérité", "Age", "a_b", "a b"])
    assert table.columns == ("id", "Sévérité", "a b", "a_b")
    assert [table.rows[0].text(c) for c in (*table.columns, "Age")] == ["7", "mild", "x", "y", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: The file is empty"),
        ("state\na", "row 1: The header has no column “most_likely”"),
        ("state,State,most_likely\na,b,1", "“state” more than once"),
        ("state,most_likely\na,1,5", "row 2: The row has more cells"),
        ('state,most_likely\n"a,1\nb,2', "row 2: A quotation mark is never closed"),
        ('state,most_likely\na,"1,234"', "row 2: .* could mean 1.234 or 1234"),
        ("state,most_likely\na,nan", "row 2: .* must be a number"),
        ("state,most_likely\na,1e999", "row 2: .* must be a number"),
        (b"state,most_likely\ns\x81v\xe8re,1", "not text in .*CSV UTF-8"),
    ],
)
def test_a_bad_file_gets_a_message_with_place_and_cause(content, message):
    with pytest.raises(InputError, match=message):
        values(read(content))


def test_a_damaged_workbook_gets_a_message():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("other.txt", "")
    with pytest.raises(InputError, match="damaged"):
        read(saved.getvalue(), "t.xlsx")


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (sources, "MAX_BYTES", "file is over the limit"),
        (sheets, "MAX_UNPACKED_BYTES", "unpacks to over the limit"),
        (tables, "MAX_ROWS", "at most"),
        (tables, "MAX_CELLS", "at most"),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match=message):
        read(workbook(["state", "most_likely"], ["a", 1], ["b", 2]), "t.xlsx")


def test_many_bad_rows_are_reported_together_but_not_without_end():
    with pytest.raises(InputError) as caught:
        read("state,most_likely\n" + "a,x\n" * 100).parse(lambda row: row.number_in("most_likely"))
    assert len(caught.value.problems) == 21
    assert "from 22 on" in caught.value.problems[-1]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "+SUM(A1)", "\t=1"])
def test_a_formula_is_written_as_text(text):
    assert csv_text(["state"], [[text]]) == f"state\n'{text}\n"


@pytest.mark.parametrize("text", ["-", "++", "+ve", "<50", "-5", "≥ 6 weeks", "'tis"])
def test_an_ordinary_name_is_written_unchanged(text):
    assert csv_text(["state"], [[text]]) == f"state\n{text}\n"


def test_numbers_keep_their_figures():
    assert csv_text("abcd", [[-1 / 3, 1e-6, True, None]]).endswith(
        "-0.333333333333333,1e-06,yes,\n"
    )


@settings(derandomize=True, deadline=None)
@given(st.text("'=+-@a1 ,;\"\né(", min_size=1).filter(lambda text: text == text.strip()))
def test_written_text_comes_back_unchanged(text):
    assert values(read(csv_text(["state", "most_likely"], [[text, 2.5]]))) == [(text, 2.5)]
