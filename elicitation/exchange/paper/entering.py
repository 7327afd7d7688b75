"""Storing the answers that the team has typed in or uploaded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record_about
from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import paper_for, people_in
from elicitation.exchange.paper.reading import Reading
from elicitation.models import Answer, Round, User
from elicitation.rounds.actions.answering import Revision, SaveResult, save_answers, submit
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.queries import responses

Status = Answer.Status


@dataclass(frozen=True)
class Allowed:
    """What the person entering has ticked."""

    gaps: bool = False
    replacing: bool = False


def problems_in(round_: Round, readings: Sequence[Reading], allowed: Allowed) -> Iterator[str]:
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
def enter(*, round_: Round, readings: Sequence[Reading], allowed: Allowed, by: User) -> None:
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


def _store(round_: Round, reading: Reading) -> None:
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
