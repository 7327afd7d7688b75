"""Booklets as a spreadsheet with a row for each box: writing it, and reading it once filled in."""

import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import Booklet, booklet_for, paper_for, people_in
from elicitation.exchange.paper.entering import BookletAnswers, FilledBooklet, read
from elicitation.files.output import csv_text
from elicitation.files.tables import Row, Source, read_table
from elicitation.languages import in_language
from elicitation.maths.names import Names
from elicitation.models import Round

WIDTHS = (20, 12, 40, 60, 28, 14)
MAX_PROBLEMS = 1000


class Headings(NamedTuple):
    panellist: str
    code: str
    about: str
    question: str
    box: str
    answer: str


def headings(language: str) -> Headings:
    with in_language(language):
        return Headings(
            pgettext("column heading", "panellist"),
            pgettext("column heading", "code"),
            pgettext("column heading", "about"),
            pgettext("column heading", "question"),
            pgettext("column heading", "box"),
            pgettext("column heading", "answer"),
        )


def as_csv(booklets: Sequence[Booklet]) -> str:
    return csv_text(headings(booklets[0].language), _rows(booklets))


def as_xlsx(booklets: Sequence[Booklet]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top")
    sheet = book.worksheets[0]
    language = booklets[0].language
    with in_language(language):
        sheet.title = _("Answers")
    rows = [("\n".join(booklets[0].instructions),), headings(language), *_rows(booklets)]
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
    columns = _headings_of(source, round_.study.language)
    pile, problems = _UploadedBooklets(round_, columns), list[str]()
    required = (columns.panellist, columns.code, columns.answer)
    table = read_table(source, required=required, optional=columns)
    for row in table.rows:
        if len(problems) >= MAX_PROBLEMS:
            raise InputError(*problems, row.problem(_("Rows from here on are not yet checked.")))
        try:
            pile.add(row)
        except InputError as error:
            problems += error.problems
    if not (pile.filled or problems):
        problems.append(
            _("%(file)s: The “%(column)s” column is empty.")
            % {"file": table.name, "column": columns.answer}
        )
    return [read(pile.filled[each]) for each in pile.people if each in pile.filled], problems


def _headings_of(source: Source, language: str) -> Headings:
    """A file may have the English headings, whatever its panel's language."""
    local, english = headings(language), headings("en")
    if local != english and english.answer in read_table(source, optional=local + english).columns:
        return english
    return local


class _UploadedBooklets:
    def __init__(self, round_: Round, columns: Headings) -> None:
        self.paper, self.columns = paper_for(round_), columns
        self.people = {person.name: person for person in people_in(round_)}
        self.names = Names(self.people, "panellist in this round")
        self.filled: dict[str, FilledBooklet] = {}
        self.codes: dict[str, set[str]] = {}
        self.refused: set[str] = set()

    def add(self, row: Row) -> None:
        answer = row.text(self.columns.answer)
        if not answer or row.filled(self.columns.panellist) in self.refused:
            return
        name, code = self._name(row), row.filled(self.columns.code).upper()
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
            name = self.names[row.text(self.columns.panellist)]
            if name not in self.filled:
                booklet = booklet_for(self.paper, self.people[name])
                self.filled[name] = FilledBooklet(booklet, decimal_comma=row.layout.decimal_comma)
                self.codes[name] = {code for line in booklet.lines for code in line.boxes}
        except InputError as error:
            self.refused.add(row.text(self.columns.panellist))
            raise row.error(*error.problems) from None
        return name
