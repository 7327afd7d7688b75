"""Fitting a workshop to its time, before the day and in the room."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import AgendaItem, Event, Round, User, Workshop
from elicitation.models.round import State
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.workshops.agenda import agenda_of, pace_of, still_to_do, workshop_stage
from elicitation.rounds.workshops.room import log, moving, named
from elicitation.rounds.workshops.timing import MINUTES_A_TOPIC, fitting, minutes_of_talk

MOST_MINUTES = 720
NO_TIME = AgendaItem.Aside.NO_TIME


def fewest_minutes(round_: Round) -> int:
    return workshop_stage(round_).fixed_minutes + MINUTES_A_TOPIC


@transaction.atomic
def set_minutes(*, round_: Round, minutes: int, by: User) -> None:
    """The length of the whole workshop. What is still to come is fitted to it."""
    lock(round_)
    if not fewest_minutes(round_) <= minutes <= MOST_MINUTES:
        problem = _("Give the minutes available as a whole number from %(least)s to %(most)s.")
        raise InputError(problem % {"least": fewest_minutes(round_), "most": MOST_MINUTES})
    round_.minutes_available = minutes
    round_.save(update_fields=["minutes_available"])
    text = _("Set the time available to %s minutes") % minutes
    if round_.state == State.DRAFT:
        record(round_.study, by, f"Workshop ({round_.stage} stage): {text}")
        return
    with moving(round_, None) as room:
        log(room, by, Event.Kind.REPLANNED, text)
        if round_.is_voting:
            _refit(room, [*still_to_do(round_), *round_.agenda.filter(aside=NO_TIME)], by)


@transaction.atomic
def move_topic(*, round_: Round, key: str, wanted: bool, by: User) -> None:
    """Onto the agenda or off it. A draft is then fitted again around the choice."""
    lock(round_)
    topic = next((topic for topic in agenda_of(round_) if topic.key == key), None)
    if topic is None:
        raise InputError(_("Choose a topic that is on the agenda."))
    round_.moved_topics[key] = wanted
    round_.save(update_fields=["moved_topics"])
    text = (
        _("Moved onto the agenda: %s") if wanted else _("Moved off the agenda: %s")
    ) % topic.label
    if round_.state == State.DRAFT:
        if wanted and any(t.aside and round_.moved_topics.get(t.key) for t in agenda_of(round_)):
            raise InputError(_("The topics you moved in fill the time. Allow more minutes first."))
        record(round_.study, by, f"Workshop ({round_.stage} stage): {text}")
        return
    with moving(round_, None) as room:
        _require_voting(round_)
        if not (topic.aside == NO_TIME if wanted else topic in _to_come(room)):
            raise InputError(_("The room had already moved on, so nothing was changed."))
        round_.agenda.filter(key=key).update(aside="" if wanted else NO_TIME)
        log(room, by, Event.Kind.REPLANNED, text)


def start_clock(*, round_: Round, by: User, version: int | None = None) -> None:
    """Or start it again, as after a rehearsal or on a second day."""
    with moving(round_, version) as room:
        room.started_at = timezone.now()
        log(room, by, Event.Kind.REPLANNED, _("Started the clock"))


def trim(*, round_: Round, by: User, version: int | None = None) -> None:
    """Take the lowest stakes off what is still to come, until the room would end on time."""
    with moving(round_, version) as room:
        _require_voting(round_)
        _refit(room, still_to_do(round_), by)


def _require_voting(round_: Round) -> None:
    if not round_.is_voting:
        raise InputError(_("The closing ballot has opened, so the votes are over."))


def _to_come(room: Workshop) -> list[AgendaItem]:
    return [topic for topic in still_to_do(room.round) if topic.key not in room.keys]


def _refit(room: Workshop, candidates: Sequence[AgendaItem], by: User) -> None:
    """The topics before the room stay."""
    round_, pace = room.round, pace_of(room)
    if pace is None:
        raise InputError(_("Give the minutes available first."))
    topics = [topic for topic in candidates if topic.key not in room.keys]
    minutes = pace.ahead + minutes_of_talk(_to_come(room))
    keys = fitting(topics, minutes, round_.moved_topics)
    cut = [topic for topic in topics if topic.key not in keys and topic.aside != NO_TIME]
    back = [topic for topic in topics if topic.key in keys and topic.aside == NO_TIME]
    for changed, aside, words in (
        (cut, NO_TIME, _("Moved off the agenda: %s")),
        (back, "", _("Moved onto the agenda: %s")),
    ):
        if changed:
            round_.agenda.filter(pk__in=[topic.pk for topic in changed]).update(aside=aside)
            log(room, by, Event.Kind.REPLANNED, words % named(changed))
