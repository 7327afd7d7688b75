"""Word and PDF forms, and the names of letters' files. All are model-written."""

import io
import zipfile

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject

from elicitation.errors import InputError
from elicitation.files.notes import notes_to
from tests.validation.test_letter_files import pdf, table
from validation.files.letters import read_letters, text_of

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def tag(name, *inside):
    return f"<w:{name}>{''.join(inside)}</w:{name}>"


def run(text, style=""):
    return tag("r", tag("rPr", style), f'<w:t xml:space="preserve">{text}</w:t>')


def control(kind, text):
    return tag("sdt", tag("sdtPr", kind), tag("sdtContent", run(text)))


def field(data="", result=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    start = mark("begin", tag("ffData", data)) + tag("r", tag("instrText", "FIELD"))
    return start + mark("separate", "") + run(result) + mark("end", "")


def grid(*rows):
    cells = ([tag("tc", tag("p", run(text))) for text in row.split("|")] for row in rows)
    return tag("tbl", *(tag("tr", *row) for row in cells))


def word(xml, header=""):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:customXml {SPACES}>{xml}</w:customXml>"))
    document.sections[0].header.paragraphs[0].text = header
    document.save(saved := io.BytesIO())
    return text_of("a.docx", saved.getvalue())


MENU = '<w:result w:val="1"/><w:listEntry w:val="Yes"/><w:listEntry w:val="No"/>'
BOX = tag("txbxContent", tag("p", run("Boxed")))
TWICE = f"<mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>"


@pytest.mark.parametrize(
    ("xml", "shown"),
    [
        (control("<w:dropDownList/>", "No"), "Fever: No"),
        (control("<w:showingPlcHdr/>", "Type yes or no"), "Fever: ☐"),
        (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "x"), "☒ Fever"),
        (field(result="No"), "Fever: No"),
        (field(tag("ddList", MENU)), "Fever: No"),
        (field("<w:textInput/>", "\u2002" * 5), "Fever: ☐"),
        (
            run("Yes")
            + field(tag("checkBox"))
            + run("No")
            + field(tag("checkBox", "<w:checked/>")),
            "Fever: ☐ Yes ☒ No",
        ),
        (
            '<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>'
            + run("Yes ")
            + run("þ", '<w:rFonts w:ascii="Wingdings"/>')
            + run("No"),
            "Fever: ☐ Yes ☒ No",
        ),
        (tag("del", run("Yes")) + tag("ins", run("No")), "Fever: No"),
        (run("Yes", "<w:vanish/>") + run("Yes", "<w:strike/>") + run("No"), "Fever: No"),
        (run("No") + f"<mc:AlternateContent>{TWICE}</mc:AlternateContent>", "Fever: No\nBoxed"),
    ],
)
def test_word_gives_what_it_shows(xml, shown):
    assert word(tag("p", run("Fever: "), xml), header="Urgent") == f"Urgent\n\n{shown}"


@pytest.mark.parametrize(
    ("rows", "shown"),
    [
        (
            ["|Yes|No", "Fever||X", "Falls|✓|", "Cough||"],
            "Fever: ☐ Yes ☒ No\nFalls: ☒ Yes ☐ No\nCough: ☐ Yes ☐ No",
        ),
        (["Fever|No|Falls|Yes", "Cough||Rash|No"], "Fever: No\nFalls: Yes\nCough: ☐\nRash: No"),
        (["Fever|☐|Falls|☒"], "☐ Fever ☒ Falls"),
        (["X|Fever", "|Falls"], "☒ Fever\n☐ Falls"),
        (["Fever|Yes|☐|No|☒"], "Fever: ☐ Yes ☒ No"),
        (["Fever|☐ Yes|☒ No"], "Fever: ☐ Yes ☒ No"),
        (["Fever|☐ Yes", "|☒ No"], "Fever: ☐ Yes ☒ No"),
        (["Sign|Yes (say when)|No", "Fever|☐|☒"], "Sign: Yes (say when): No\nFever: ☐ Yes ☒ No"),
        (["|Yes|No|", "Fever|Yes|☐|No|☒"], "Fever: ☐ Yes ☒ No"),
        (["1.|Fever|No"], "1. Fever: No"),
        (["Fever|Falls", "No|Yes"], "Fever: No\nFalls: Yes"),
    ],
)
def test_a_tables_answers_stay_with_their_questions(rows, shown):
    assert word(grid(*rows)) == shown
    assert word(tag("tbl", tag("tr", tag("tc", grid(*rows))))) == shown


def test_a_pdfs_fields_are_read_beside_their_labels():
    drawn = "Fever) Tj 0 -30 Td (Falls) Tj 70 0 Td (Yes) Tj 50 0 Td (No) Tj -120 -30 Td (Cough"
    writer = pypdf.PdfWriter(io.BytesIO(pdf(drawn)))
    for x, y, kind, value in [
        (115, 68, "/Btn", "/On"),
        (65, 68, "/Btn", "/Off"),
        (65, 38, "/Tx", ""),
        (65, 98, "/Ch", "No"),
    ]:
        widget = {
            "/Subtype": NameObject("/Widget"),
            "/FT": NameObject(kind),
            "/V": TextStringObject(value),
            "/Rect": ArrayObject(map(FloatObject, (x, y, x + 12, y + 12))),
        }
        writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in widget.items()}))
    writer.write(saved := io.BytesIO())
    assert text_of("a.pdf", saved.getvalue()) == "Fever: No\nFalls: ☐ Yes ☒ No\nCough: ☐"


def zip_of(names):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for place, name in enumerate(names.split("|")):
            archive.writestr(name, str(place))
    return "all.zip", packed.getvalue()


@pytest.mark.parametrize(
    ("names", "first"),
    [
        ("all/P1/referral_2024-03-01.txt|all/P2/referral_2024-04-01.txt", {"P1": "0", "P2": "1"}),
        ("P1/2024-05-01.txt|P1/physio 2 Mar 2024.txt|P2/letter1.txt", {"P1": "1", "P2": "2"}),
        ("P1_02-07-2024.txt|P1_28.02.24.txt", {"P1": "1"}),
        ("20240702_P1.txt|P1_referral_20240228.txt", {"P1": "1"}),
        ("2024/P1_2024-01-01.txt|2023/P1_2023-01-01.txt|2023/P2.txt", {"P1": "1", "P2": "2"}),
        ("12345678_0056_Gout.txt|20110305.txt", {"12345678_0056_Gout": "0", "20110305": "1"}),
        ("letter1.txt|letter2.txt", {"letter1": "0", "letter2": "1"}),
    ],
)
def test_patients_and_dates_come_from_folders_and_names(names, first):
    assert {x.patient: x.text for x in read_letters(zip_of(names)).first} == first


@pytest.mark.parametrize(
    "names",
    [
        "P1_01-02-2024.txt|P1_02-01-2024.txt",
        "north/knee_2024-01-01.txt|south/knee_2024-02-01.txt",
        "referral_2024-01-01.txt|referral_2024-02-01.txt",
    ],
)
def test_an_ambiguous_date_or_patient_is_refused_by_name(names):
    with pytest.raises(InputError, match=names.split("|")[0]):
        read_letters(zip_of(names))


def test_a_file_that_is_no_letter_is_named():
    notes = []
    with notes_to(notes.append):
        letters = read_letters(zip_of("P1/referral.txt|P1/knee.jpg|P2/referral.txt"))
    assert (len(letters.first), [x.split(":")[0] for x in notes]) == (2, ["P1/knee.jpg"])


def test_a_year_may_have_two_digits():
    assert read_letters(table("A,02/07/24,second", "A,28/02/24,first")).first[0].text == "first"


@pytest.mark.parametrize(
    ("font", "bullet", "shown"),
    [
        ("Wingdings", "\uf0a8", "☐"),
        ("Wingdings", "\uf0fe", "☒"),
        ("Arial", "□", "☐"),
        ("Wingdings", "\uf0a7", "-"),
        ("Courier New", "o", "-"),
    ],
)
def test_a_tick_box_used_as_a_lists_bullet_is_a_tick_box(font, bullet, shown):
    document = docx.Document()
    for level in document.part.numbering_part.element.iterfind(".//{*}lvl"):
        level[:] = parse_xml(
            f'<w:lvl {SPACES}><w:lvlText w:val="{bullet}"/>'
            f'<w:rPr><w:rFonts w:ascii="{font}"/></w:rPr></w:lvl>'
        )
    document.add_paragraph("Fever", "List Bullet")
    document.save(saved := io.BytesIO())
    assert text_of("a.docx", saved.getvalue()) == f"{shown} Fever"
