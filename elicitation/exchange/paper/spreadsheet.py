"""Booklets as a spreadsheet with a row for each box: writing it, and reading it once filled in."""

import io
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import Booklet, booklet_for, paper_for, people_in
from elicitation.exchange.paper.entering import BookletAnswers, FilledBooklet, read
from elicitation.files.output import csv_text
from elicitation.files.tables import Row, Source, read_table
from elicitation.maths.names import Names
from elicitation.models import Round

HEADER = ("panellist", "code", "about", "question", "box", "answer")
WIDTHS = (20, 12, 40, 60, 28, 14)
MAX_PROBLEMS = 1000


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


def read_upload(round_: Round, source: Source) -> tuple[list[BookletAnswers], list[str]]:
    """The people who have an answer in it, and the rows that fit nobody's booklet."""
    pile, problems = _UploadedBooklets(round_), list[str]()
    table = read_table(source, required=("panellist", "code", "answer"), optional=HEADER)
    for row in table.rows:
        if len(problems) >= MAX_PROBLEMS:
            raise InputError(*problems, row.problem(_("Rows from here on are not yet checked.")))
        try:
            pile.add(row)
        except InputError as error:
            problems += error.problems
    if not (pile.filled or problems):
        problems.append(_("%s: The “answer” column is empty.") % table.name)
    return [read(pile.filled[each]) for each in pile.people if each in pile.filled], problems


class _UploadedBooklets:
    def __init__(self, round_: Round) -> None:
        self.paper = paper_for(round_)
        self.people = {person.name: person for person in people_in(round_)}
        self.names = Names(self.people, "panellist in this round")
        self.filled: dict[str, FilledBooklet] = {}
        self.codes: dict[str, set[str]] = {}
        self.refused: set[str] = set()

    def add(self, row: Row) -> None:
        if not row.text("answer") or row.filled("panellist") in self.refused:
            return
        name, code, answer = self._name(row), row.filled("code").upper(), row.text("answer")
        filled = self.filled[name]
        if code not in self.codes[name]:
            problem = _("“%(code)s” is not a code in this round for %(name)s.")
            raise row.error(problem % {"code": code, "name": name})
        if filled.texts.setdefault(code, answer) != answer:
            raise row.error(_("%s has a different answer in an earlier row.") % code)
        filled.places.setdefault(code, row.problem(""))

    def _name(self, row: Row) -> str:
        """Someone who cannot be entered is reported once, not on each of their rows."""
        try:
            name = self.names[row.text("panellist")]
            if name not in self.filled:
                booklet = booklet_for(self.paper, self.people[name])
                self.filled[name] = FilledBooklet(booklet, decimal_comma=row.layout.decimal_comma)
                self.codes[name] = {code for line in booklet.lines for code in line.boxes}
        except InputError as error:
            self.refused.add(row.text("panellist"))
            raise row.error(*error.problems) from None
        return name
