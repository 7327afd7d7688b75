"""From the text in a booklet's boxes to the values to store."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from elicitation.errors import InputError
from elicitation.exchange.paper.base import Typed
from elicitation.exchange.paper.booklets import Booklet, Line
from elicitation.files.rows import Layout
from elicitation.rounds.queries import responses

OUTSIDE = ("x", "outside my expertise")


@dataclass
class Filled:
    """A booklet and what its boxes hold, by code."""

    booklet: Booklet
    texts: dict[str, str] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)  # In a file: its name and the row.
    decimal_comma: bool = False


@dataclass(frozen=True)
class Reading:
    booklet: Booklet
    values: dict[str, Any]  # By key. None is outside their expertise.
    blank: list[str]  # Codes of the questions that still need an answer.
    faults: Mapping[str, str]  # By a question's code, or by "" for the booklet as a whole.
    fills: set[str]  # Keys of blank boxes, to which a question on "the rest" gives a value.

    @property
    def count(self) -> int:
        return sum(line.question.item.key in self.values for line in self.booklet.lines)


def read(filled: Filled) -> Reading:
    booklet, values, faults = filled.booklet, {}, {}
    for line in booklet.lines:
        if used := [code for code in line.boxes if filled.texts.get(code)]:
            try:
                values[line.question.item.key] = _value(filled, line)
            except InputError as error:
                place = filled.places.get(used[0], "")
                faults[line.code] = f"{place}{line.code}: {' '.join(error.problems)}"
    theirs = responses.on_time(booklet.paper.round).filter(
        pseudonym=booklet.person.panellist.pseudonym_id
    )
    stored = [response for response in responses.current(theirs) if response.is_settled]
    questions = [line.question for line in booklet.lines]
    empty = {question.item.key for question in questions} - set(values)
    try:
        values = booklet.paper.combine(questions, values, {r.key: r.value for r in stored})
    except InputError as error:
        faults[""] = f"{booklet.person.name}: {' '.join(error.problems)}"
    # Only what was typed in before closes a gap, or the team would learn what was answered online.
    given = {r.key for r in stored if r.access == booklet.person.on_paper.access} | set(values)
    needed = [line for line in booklet.lines if not (line.question.optional or line.code in faults)]
    blank = [line.code for line in needed if line.question.item.key not in given]
    return Reading(booklet, values, blank, faults, empty & set(values))


def _value(filled: Filled, line: Line) -> Any:
    cells = [filled.texts.get(code, "") for code in line.boxes]
    if line.question.item.pk and {cell.casefold() for cell in cells if cell} <= set(OUTSIDE):
        return None
    positions = {label: index for index, label in enumerate(line.question.boxes)}
    typed = Typed(Layout("", positions, filled.decimal_comma), 0, cells)
    return filled.booklet.paper.value(line.question, typed)
