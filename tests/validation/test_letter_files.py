import io
import zipfile

import docx
import pypdf
import pytest
from django.core.management import call_command
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from elicitation.errors import InputError
from validation.files.letters import read_letters, text_of


def table(*rows):
    return "letters.csv", "\n".join(["patient,date,text", *rows]).encode()


def pdf(text, password=None):
    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(200, 200)
    font = DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})
    font[NameObject("/BaseFont")] = NameObject("/Helvetica")
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    stream = StreamObject()
    stream.set_data(f"BT /F 12 Tf 10 100 Td ({text}) Tj ET".encode())
    page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "the clinic's password", algorithm="AES-256")
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("later", "earlier"),
    [("2024-10-01", "2024-9-30"), ("01/04/2024", "25/03/2024"), ("1 April 2024", "2nd Mar 2024")],
)
def test_only_the_earliest_letter_counts(later, earlier):
    letters = read_letters(table(f"A,{later},second", f"a,{earlier},first"))
    assert ([letter.text for letter in letters.first], letters.later) == (["first"], 1)


@pytest.mark.parametrize("date", ["02/01/2024", "", "private words"])
def test_an_unclear_date_is_refused_without_quoting_the_row(date):
    with pytest.raises(InputError, match=r"letters\.csv, row") as caught:
        read_letters(table("A,01/02/2024,private words", f"A,{date},private words"))
    assert "private" not in str(caught.value)


def test_a_zip_gives_word_and_pdf_letters_and_reports_a_scan():
    document = docx.Document()
    question, answer = document.add_table(1, 2).rows[0].cells
    question.text, answer.text = "Fever", "no"
    document.save(word := io.BytesIO())
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("A.docx", word.getvalue())
        archive.writestr("B.pdf", pdf("Night pain"))
        archive.writestr("C_2024-01-01.pdf", pdf(""))
        archive.writestr("C_2024-02-01.txt", "A later letter")
    letters = read_letters(("all.zip", packed.getvalue()))
    assert {x.patient: x.text for x in letters.first} == {"A": "Fever: no", "B": "Night pain"}
    assert [message[:32] for message in letters.unread] == ["C_2024-01-01.pdf: It has no text"]


def test_a_pdf_that_is_locked_only_against_editing_is_read():
    assert text_of("a.pdf", pdf("Night pain", password="")) == "Night pain"
    with pytest.raises(InputError, match="has a password"):
        text_of("a.pdf", pdf("Night pain", password="needed to open it"))


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.doc"])
def test_a_damaged_file_is_named_and_never_quoted(name, caplog):
    with pytest.raises(InputError, match=name) as caught:
        text_of(name, b"private words")
    assert "priva" not in str(caught.value) + caplog.text


def test_precision_and_recall_match_a_count_by_hand(tmp_path):
    (folder := tmp_path / "letters").mkdir()
    for patient, text in zip("ABCDE", ["Fever", "Fever", "Hot", "No fever", "Fever"], strict=True):
        (folder / f"{patient}.txt").write_text(text)
    (lexicon := tmp_path / "lexicon.csv").write_text("label,phrase\nf,fever\ng,gout")
    (labelled := tmp_path / "labelled.csv").write_text("patient,label\nA,f\nB,\nC,f\nD,f")
    call_command("letters", lexicon, folder, labelled=labelled, stdout=(out := io.StringIO()))
    assert out.getvalue().splitlines()[1:] == ["f,1,1,2,0.5,0.333333333333333", "g,0,0,0,,"]
