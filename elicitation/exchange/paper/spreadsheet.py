"""Booklets as a spreadsheet to fill in, with a row for each box."""

import io
from collections.abc import Iterator, Sequence

from elicitation.exchange.paper.booklets import Booklet
from elicitation.files.output import csv_text

HEADER = ("panellist", "code", "about", "question", "box", "answer")
WIDTHS = (20, 12, 40, 60, 28, 14)


def as_csv(booklets: Sequence[Booklet]) -> str:
    return csv_text(HEADER, _rows(booklets))


def as_xlsx(booklets: Sequence[Booklet]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top")
    sheet = book.worksheets[0]
    sheet.title = "Answers"
    rows = [("\n".join(booklets[0].instructions),), HEADER, *_rows(booklets)]
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
            cell.data_type, cell.number_format = "s", "@"  # Neither a formula nor a date.
            cell.alignment = wrapped
    sheet.merge_cells("A1:F1")
    sheet.row_dimensions[1].height = 18 * len(booklets[0].instructions) + 12
    for heading, width in zip(sheet[2], WIDTHS, strict=True):
        heading.font = Font(bold=True)
        sheet.column_dimensions[heading.column_letter].width = width
    book.save(content := io.BytesIO())
    return content.getvalue()


def _rows(booklets: Sequence[Booklet]) -> Iterator[tuple[str, ...]]:
    for booklet in booklets:
        for line in booklet.lines:
            asked = line.question
            about, text = _joined(asked.heading, asked.preamble), _joined(asked.text, asked.note)
            for code, label in line.boxes.items():
                yield booklet.person.name, code, about, text, label, ""


def _joined(*parts: str) -> str:
    return "\n".join(filter(None, parts))
