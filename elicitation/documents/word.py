"""A document as a Word file, in Word's own styles so that a journal's template can restyle it."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from io import BytesIO
from statistics import fmean
from typing import Any
from xml.etree.ElementTree import fromstring

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Length, Mm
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
            run = word.add_paragraph().add_run(legal(f"{b.TO_WRITE}: {text}"))
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        case b.Table() | b.Figure():
            caption = word.add_paragraph(legal(f"{label}. {block.caption}"), "Caption")
            caption.paragraph_format.keep_with_next = True
            if isinstance(block, b.Table):
                _table(word, block)
            else:
                _figure(word, block)


def _table(word: Any, block: b.Table) -> None:
    table, numeric = word.add_table(0, len(block.header), "Light List Accent 1"), block.numeric
    rows = [[b.shown(value) for value in row] for row in block.rows]
    table.autofit = False
    table._tbl.tblPr.find(qn("w:tblLook")).attrib.update(PLAIN_FIRST_COLUMN)
    widths = [Mm(width) for width in _widths(block.header, rows)]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    cells = ("".join(map(_cell, row, widths, numeric)) for row in (block.header, *rows))
    markup = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    table._tbl.extend(parse_xml(f"<w:tbl {nsdecls('w')}>{markup}</w:tbl>"))
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # On every page.
    word.add_paragraph()


def _cell(text: str, width: Length, is_number: bool) -> str:
    """As markup, because python-docx takes far longer over a cell."""
    align = '<w:pPr><w:jc w:val="right"/></w:pPr>' * is_number
    highlight = '<w:highlight w:val="yellow"/>' * text.startswith(b.TO_WRITE)
    lines = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in legal(text).splitlines())
    return (
        f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{width.twips}"/></w:tcPr><w:p>{align}<w:r>'
        f'<w:rPr><w:sz w:val="18"/>{highlight}</w:rPr>{"<w:br/>".join(lines)}</w:r></w:p></w:tc>'
    )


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


@lru_cache(maxsize=64)  # Few figures change between one download and the next.
def _png(svg: str, width: int) -> bytes:
    return svg_to_bytes(svg, width=width, sans_serif_family="Liberation Sans")


def _figure(word: Any, figure: b.Figure) -> None:
    size = fromstring(figure.svg).attrib
    width, height = float(size["width"]), float(size["height"])
    millimetres = width * min(MM_A_PIXEL, WIDEST_MM / width, TALLEST_MM / height)
    png = _png(figure.svg, round(millimetres * DOTS_A_MM))
    picture = word.add_picture(BytesIO(png), width=Mm(millimetres))
    picture._inline.docPr.set("descr", legal(figure.caption))
