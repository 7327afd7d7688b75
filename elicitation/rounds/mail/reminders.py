"""Telling people that a round is open, and chasing those who have not finished."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.documents.blocks import count_of
from elicitation.errors import InputError
from elicitation.models import Mail, Panellist, Round, Study, User
from elicitation.models.round import State
from elicitation.people.mail.outbox import obstacle, queue
from elicitation.rounds.queries.responses import submitted
from elicitation.rounds.stage import stage_of

LAST_CALL = timedelta(days=2)  # Before the deadline.
LEAST_GAP = timedelta(hours=12)
MOST_MAILS = 5  # For one person and round, not counting the last reminder.


def unfinished(round_: Round) -> QuerySet[Panellist]:
    """Those who can be chased by mail."""
    people = stage_of(round_).people(round_)
    return people.exclude(email="").exclude(pseudonym__in=submitted(round_))


def queue_due() -> None:
    if not obstacle():
        for round_ in Round.objects.online().filter(state=State.OPEN).select_related("study"):
            _queue_for(round_)


@transaction.atomic
def _queue_for(round_: Round) -> None:
    round_.study.lock()
    mailed = defaultdict(list)
    for person_id, at in round_.mails.values_list("panellist", "created_at"):
        mailed[person_id].append(at)
    untold, due = [], []
    for person in unfinished(round_):
        # Someone invited since it opened has only just had their invitation.
        if not mailed[person.pk] and round_.opened_at and person.invited_at <= round_.opened_at:
            untold.append(person)
        elif _is_due(round_, mailed[person.pk] or [person.invited_at]):
            due.append(person)
    queue(round_.study, untold, Mail.Kind.OPENED, round_)
    queue(round_.study, due, Mail.Kind.REMINDER, round_)


def _is_due(round_: Round, mailed: list[datetime]) -> bool:
    now, last, days = timezone.now(), max(mailed), round_.study.reminder_days
    if not days or now - last < LEAST_GAP:
        return False
    if round_.deadline and last < round_.deadline - LAST_CALL <= now:
        return True
    return now - last >= timedelta(days=days) and len(mailed) < MOST_MAILS


@transaction.atomic
def remind_now(*, round_: Round, by: User) -> int:
    if round_.state != State.OPEN:
        raise InputError(_("Round %(number)s is not open.") % {"number": round_.number})
    if not round_.format.is_self_paced:
        raise InputError(_("A workshop is answered in the room, so it has no reminders."))
    count = queue(round_.study, unfinished(round_), Mail.Kind.REMINDER, round_)
    record(round_.study, by, f"Reminded {count} of round {round_.number} ({round_.stage} stage)")
    return count


@transaction.atomic
def set_reminders(*, study: Study, days: int, by: User) -> None:
    Study.objects.filter(pk=study.pk).update(reminder_days=days)
    record(
        study,
        by,
        f"Set reminders to every {count_of(days, 'day')}" if days else "Turned reminders off",
    )
