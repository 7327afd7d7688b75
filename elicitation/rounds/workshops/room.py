"""What every action in the room shares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import AgendaItem, Ballot, Event, Round, User, Workshop
from elicitation.models.round import State
from elicitation.rounds.actions.lifecycle import lock


@contextmanager
def moving(round_: Round, version: int | None) -> Iterator[Workshop]:
    """`version` is the one that the facilitator's screen showed, if there was a screen."""
    with transaction.atomic():
        lock(round_)
        if not (round_.format.has_votes and round_.state == State.OPEN):
            raise InputError(_("This workshop is not open."))
        # Read under the study's lock, which every writer of this row holds.
        room = Workshop.objects.get(round=round_)
        room.round = round_
        if version not in (None, room.version):
            raise InputError(_("The room had already moved on, so nothing was changed."))
        yield room
        room.version += 1
        room.save()


def log(
    room: Workshop,
    by: User,
    kind: Event.Kind,
    text: str,
    ballot: Ballot | None = None,
    reverses: Event | None = None,
) -> None:
    since = room.recording_started_at
    seconds = int((timezone.now() - since).total_seconds()) if since else None
    room.round.events.create(
        kind=kind,
        text=text,
        keys=room.keys,
        ballot=ballot,
        reverses=reverses,
        recording_seconds=seconds,
    )
    record(room.round.study, by, f"Workshop ({room.round.stage} stage): {text}")


def topics_keyed(round_: Round, keys: Sequence[str]) -> list[AgendaItem]:
    topics = list(round_.agenda.filter(key__in=keys))
    if not topics or len(topics) != len(set(keys)):
        raise InputError(_("Choose a topic that is on the agenda."))
    return topics


def named(topics: Sequence[AgendaItem]) -> str:
    return "; ".join(topic.label for topic in topics)


def require_no_ballot(round_: Round) -> None:
    """Topics stay put during a vote, and for good once the closing ballot has opened."""
    if not round_.is_voting:
        raise InputError(_("The closing ballot has opened, so the votes are over."))
    if round_.ballots.filter(is_open=True).exists():
        raise InputError(_("A vote is open. Close it or undo it first."))
