"""A document as a Word file, in Word's own styles so that a journal's template can restyle it."""

from collections.abc import Sequence
from io import BytesIO
from statistics import fmean
from typing import Any
from xml.etree.ElementTree import fromstring

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt
from resvg_py import svg_to_bytes

from elicitation.documents import blocks as b
from elicitation.documents.charts import legal

WIDEST_MM, TALLEST_MM, MM_A_PIXEL, DOTS_A_MM = 170, 225, 0.25, 10
MM_A_LETTER, MM_OF_MARGINS, MOST_LETTERS = 2, 6, 14
PLAIN_FIRST_COLUMN = {qn("w:firstColumn"): "0", qn("w:val"): "0420"}


def to_word(document: b.Document) -> bytes:
    word = docx.Document()
    page, about = word.sections[0], word.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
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
    rows = [[b.shown(value) for value in row] for row in block.rows]
    table.autofit = False
    table._tbl.tblPr.find(qn("w:tblLook")).attrib.update(PLAIN_FIRST_COLUMN)
    for column, width in zip(table.columns, _widths(block.header, rows), strict=True):
        column.width = Mm(width)
    for row in (block.header, *rows):
        for cell, text, is_number in zip(table.add_row().cells, row, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            _write(paragraph, text).font.size = Pt(9)
            if is_number:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # On every page.
    word.add_paragraph()


def _widths(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[float]:
    """In millimetres. Each column holds its longest word, and the longer texts share the rest."""
    least, wanted = [], []
    for texts in zip(header, *rows, strict=True):
        longest = max((len(word) for text in texts for word in text.split()), default=1)
        least.append(MM_OF_MARGINS + MM_A_LETTER * min(longest, MOST_LETTERS))
        wanted.append(1 + fmean(map(len, texts[1:])))
    spare = max(0, WIDEST_MM - sum(least))
    widths = [own + spare * more / sum(wanted) for own, more in zip(least, wanted, strict=True)]
    return [WIDEST_MM * width / sum(widths) for width in widths]


def _figure(word: Any, figure: b.Figure) -> None:
    size = fromstring(figure.svg).attrib
    width, height = float(size["width"]), float(size["height"])
    millimetres = width * min(MM_A_PIXEL, WIDEST_MM / width, TALLEST_MM / height)
    png = svg_to_bytes(
        figure.svg, width=round(millimetres * DOTS_A_MM), sans_serif_family="Liberation Sans"
    )
    picture = word.add_picture(BytesIO(png), width=Mm(millimetres))
    picture._inline.docPr.set("descr", legal(figure.caption))
