"""Reading a filled-in spreadsheet."""

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import booklet_for, paper_for, people_in
from elicitation.exchange.paper.reading import Filled, Reading, read
from elicitation.exchange.paper.spreadsheet import HEADER
from elicitation.files.tables import Row, Source, read_table
from elicitation.maths.names import Names
from elicitation.models import Round

MAX_PROBLEMS = 1000


def read_upload(round_: Round, source: Source) -> tuple[list[Reading], list[str]]:
    """The people who have an answer in it, and the rows that fit nobody's booklet."""
    pile, problems = _Pile(round_), list[str]()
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


class _Pile:
    def __init__(self, round_: Round) -> None:
        self.paper = paper_for(round_)
        self.people = {person.name: person for person in people_in(round_)}
        self.names = Names(self.people, "panellist in this round")
        self.filled: dict[str, Filled] = {}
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
                self.filled[name] = Filled(booklet, decimal_comma=row.layout.decimal_comma)
                self.codes[name] = {code for line in booklet.lines for code in line.boxes}
        except InputError as error:
            self.refused.add(row.text("panellist"))
            raise row.error(*error.problems) from None
        return name
