"""Checking and storing the answers and consent that the team types in or uploads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from elicitation.audit import record_about
from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import (
    Booklet,
    BookletLine,
    TypedBoxes,
    paper_for,
    people_in,
)
from elicitation.files.rows import Layout
from elicitation.models import Answer, Panellist, Round, User
from elicitation.people.panel.consent import give_consent
from elicitation.rounds.actions.answering import Revision, SaveResult, save_answers, submit
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.queries import responses

OUTSIDE = ("x", "outside my expertise")
Status = Answer.Status


@dataclass
class FilledBooklet:
    """A booklet and what its boxes hold, by code."""

    booklet: Booklet
    texts: dict[str, str] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)  # In a file: its name and the row.
    decimal_comma: bool = False


@dataclass(frozen=True)
class BookletAnswers:
    booklet: Booklet
    values: dict[str, Any]  # By key. None is outside their expertise.
    blank: list[str]  # Codes of the questions that still need an answer.
    faults: Mapping[str, str]  # By a question's code, or by "" for the booklet as a whole.
    fills: set[str]  # Keys of blank boxes, to which a question on "the rest" gives a value.

    @property
    def count(self) -> int:
        return sum(line.question.item.key in self.values for line in self.booklet.lines)


def read(filled: FilledBooklet) -> BookletAnswers:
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
    return BookletAnswers(booklet, values, blank, faults, empty & set(values))


def _value(filled: FilledBooklet, line: BookletLine) -> Any:
    cells = [filled.texts.get(code, "") for code in line.boxes]
    if line.question.item.pk and {cell.casefold() for cell in cells if cell} <= set(OUTSIDE):
        return None
    positions = {label: index for index, label in enumerate(line.question.boxes)}
    # Where a comma marks decimals, 1.000 may be a thousand, and must not be read as 1.
    has_commas = get_format("DECIMAL_SEPARATOR", filled.booklet.language) == ","
    reads_commas = filled.decimal_comma or has_commas
    typed = TypedBoxes(Layout("", positions, reads_commas, has_decimal_commas=has_commas), 0, cells)
    return filled.booklet.paper.value(line.question, typed)


@dataclass(frozen=True)
class EntryOptions:
    """What the person entering has ticked."""

    gaps: bool = False
    replacing: bool = False


def problems_in(
    round_: Round, readings: Sequence[BookletAnswers], allowed: EntryOptions
) -> Iterator[str]:
    """They say no more of earlier answers than the round's page does: that there are some."""
    started = responses.started(round_)
    for reading in readings:
        person = reading.booklet.person
        facts = {"name": person.name, "codes": ", ".join(reading.blank)}
        yield from reading.faults.values()
        if not (reading.count or reading.faults):
            yield _("%(name)s: Every box is empty.") % facts
        elif reading.blank and not allowed.gaps:
            yield _("%(name)s: No answer to %(codes)s. Fill them in, or accept gaps.") % facts
        if person.panellist.pseudonym_id in started and not allowed.replacing:
            problem = _("%(name)s has answers in this round already. Choose to replace them.")
            yield problem % facts


@transaction.atomic
def enter(
    *, round_: Round, readings: Sequence[BookletAnswers], allowed: EntryOptions, by: User
) -> None:
    """Everyone's answers are stored, or nobody's."""
    lock(round_)
    paper_for(round_)  # It may have closed while this request waited.
    people = [reading.booklet.person for reading in readings]
    if not set(people) <= set(people_in(round_)):
        raise InputError(_("The panel or its consent has just changed. Try again."))
    if problems := list(problems_in(round_, readings, allowed)):
        raise InputError(*problems)
    entry = f"Entered their answers to {round_.stage} round {round_.number}"
    entry += ", allowed to replace earlier ones" if allowed.replacing else ""
    for reading in readings:
        _store(round_, reading)
        record_about(reading.booklet.person.panellist, by, entry)


def _store(round_: Round, reading: BookletAnswers) -> None:
    panellist = reading.booklet.person.panellist
    visitor, device = reading.booklet.person.on_paper, uuid4()
    revisions = [
        Revision(
            uuid4(),
            device,
            0,
            key,
            Status.OUTSIDE_EXPERTISE if value is None else Status.ANSWERED,
            value,
            change=Answer.Change.FILL if key in reading.fills else Answer.Change.VALUE,
        )
        for key, value in reading.values.items()
    ]
    receipts = save_answers(visitor=visitor, round_=round_, revisions=revisions)
    if refused := [receipt.message for receipt in receipts if receipt.fate is not SaveResult.SAVED]:
        raise InputError(*refused)
    if not reading.blank:
        reading.booklet.paper.handed_in(panellist)
        submit(visitor=visitor, round_=round_, is_checked=True)


@transaction.atomic
def record_consent(
    *, panellist: Panellist, version: int, profession: str, years: int | None, by: User
) -> None:
    panellist.lock()
    text = panellist.study.consent_texts.latest()
    if panellist.standing != Panellist.Standing.ACTIVE:
        raise InputError(_("They are not taking part, so their consent cannot be recorded."))
    if version != text.version:
        raise InputError(_("The wording has changed. They need to sign version %s.") % text.version)
    if panellist.has_consented():
        raise InputError(_("They have consented to this version already."))
    give_consent(panellist=panellist, text=text, profession=profession, years=years, on_paper=True)
    record_about(panellist, by, f"Recorded their paper consent to version {version}")
