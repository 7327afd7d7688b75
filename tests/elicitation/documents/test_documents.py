from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from openpyxl import load_workbook

from elicitation.documents.blocks import Document, Paragraph, Table
from elicitation.documents.common import left_out
from elicitation.documents.word import to_word
from elicitation.documents.writers import tables_zip, to_html, workbook
from elicitation.maths.summaries import OTHERS, pooled_counts

AWKWARD = Document(
    "<script>", "", [Paragraph("a\x0bb"), Table("<b>", ["Name", "n"], [("=1+1", 2), ("007", 0.5)])]
)


def test_text_stays_text_in_every_format():
    sheet = load_workbook(BytesIO(workbook(AWKWARD)))["Table 1"]
    assert (sheet["A2"].data_type, sheet["A2"].value, sheet["A3"].value) == ("s", "=1+1", "007")
    assert sheet["B3"].value == 0.5
    assert "<script>" not in to_html(AWKWARD)
    assert docx.Document(BytesIO(to_word(AWKWARD))).tables[0].cell(1, 0).text == "=1+1"
    assert b"'=1+1,2" in ZipFile(BytesIO(tables_zip(AWKWARD))).read("table-1-b.csv")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("aaaabbb", [("a", 4), ("b", 3)]),
        ("aaaabbc", [("a", 4), (OTHERS, 3)]),
        ("aaaabbbc", [("a", 4), (OTHERS, 4)]),
        ("aaaab", []),
        ("ab", []),
    ],
)
def test_no_small_group_shows_even_by_subtraction(labels, expected):
    assert pooled_counts(labels, 3) == expected


def test_leaving_one_out_gives_only_counts():
    rows = left_out("Links", "abc", ["ab", "abcd", "abc"]).rows
    assert [count for _, count in rows] == [3, 2, 4, 2, 1, 1]
