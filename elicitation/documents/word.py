"""A document as a Word file, in Word's own styles so that a journal's template can restyle it."""

from io import BytesIO
from typing import Any
from xml.etree.ElementTree import fromstring

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.shared import Mm, Pt
from resvg_py import svg_to_bytes

from elicitation.documents import blocks as b
from elicitation.documents.charts import legal

WIDEST_MM, TALLEST_MM, MM_A_PIXEL, DOTS_A_MM = 170, 225, 0.25, 10


def to_word(document: b.Document) -> bytes:
    word = docx.Document()
    page, about = word.sections[0], word.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    about.title, about.author, about.comments = legal(document.title), "", ""
    word.add_heading(legal(document.title), 0)
    word.add_paragraph(legal(document.subtitle), "Subtitle")
    for label, block in document.numbered():
        _add(word, label, block)
    file = BytesIO()
    word.save(file)
    return file.getvalue()


def _add(word: Any, label: str, block: b.Block) -> None:
    match block:
        case b.Heading(text, level):
            heading = word.add_heading(legal(text), level)
            if block.supplementary and level == 1:
                heading.paragraph_format.page_break_before = True
        case b.Paragraph(text):
            word.add_paragraph(legal(text))
        case b.Bullets(items):
            for item in items:
                word.add_paragraph(legal(item), "List Bullet")
        case b.ToWrite(text):
            _write(word.add_paragraph(), f"{b.TO_WRITE}: {text}")
        case b.Table() | b.Figure():
            caption = word.add_paragraph(legal(f"{label}. {block.caption}"), "Caption")
            caption.paragraph_format.keep_with_next = True
            if isinstance(block, b.Table):
                _table(word, block)
            else:
                _figure(word, block)


def _write(paragraph: Any, text: str) -> Any:
    run = paragraph.add_run(legal(text))
    if text.startswith(b.TO_WRITE):
        run.font.highlight_color = WD_COLOR_INDEX.YELLOW
    return run


def _table(word: Any, block: b.Table) -> None:
    table, numeric = word.add_table(0, len(block.header), "Light List Accent 1"), block.numeric
    for row in (block.header, *block.rows):
        for cell, value, is_number in zip(table.add_row().cells, row, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            _write(paragraph, b.shown(value)).font.size = Pt(9)
            if is_number:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # On every page.
    word.add_paragraph()


def _figure(word: Any, figure: b.Figure) -> None:
    size = fromstring(figure.svg).attrib
    width, height = float(size["width"]), float(size["height"])
    millimetres = width * min(MM_A_PIXEL, WIDEST_MM / width, TALLEST_MM / height)
    png = svg_to_bytes(
        figure.svg, width=round(millimetres * DOTS_A_MM), sans_serif_family="Liberation Sans"
    )
    picture = word.add_picture(BytesIO(png), width=Mm(millimetres))
    picture._inline.docPr.set("descr", legal(figure.caption))
