"""What a workshop will discuss, for how long, and a panellist's own copy of that."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import AgendaItem, Event, Item, Panellist, Round, Workshop
from elicitation.models.round import State
from elicitation.people.panel.access import SignedInPanellist
from elicitation.rounds.feedback import earlier_for
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stage_of, stages
from elicitation.rounds.workshops.stage import WorkshopStage
from elicitation.rounds.workshops.timing import MINUTES_TO_OPEN, minutes_of_talk

Aside = AgendaItem.Aside


@dataclass(frozen=True)
class Pace:
    """In whole minutes. Each is below 0 once it has run out."""

    left: int
    ahead: int  # What would be to spare if all that remains took its allowance.


def workshop_stage(round_: Round) -> WorkshopStage:
    stage = stage_of(round_)
    if not isinstance(stage, WorkshopStage):
        raise InputError(_("This stage has no workshop."))
    return stage


def agenda_of(round_: Round) -> list[AgendaItem]:
    """With the topics that there is no time for."""
    if round_.state == State.DRAFT:
        return workshop_stage(round_).proposed_agenda(round_)
    return list(round_.agenda.all())


def by_fallback(topics: Iterable[AgendaItem]) -> dict[str, list[AgendaItem]]:
    """Under the sentence that says how they are settled without a vote."""
    found: dict[str, list[AgendaItem]] = {}
    for topic in topics:
        found.setdefault(topic.get_fallback_display(), []).append(topic)
    return found


def still_to_do(round_: Round) -> list[AgendaItem]:
    """Parked topics come last."""
    closed = round_.ballots.filter(snapshot__isnull=False, undone=False)
    voted = {key for keys in closed.values_list("keys", flat=True) for key in keys}
    left = round_.agenda.exclude(aside__in=[Aside.SKIPPED, Aside.NO_TIME])
    return sorted(
        (topic for topic in left if topic.key not in voted or topic.aside),
        key=lambda topic: bool(topic.aside),
    )


def pace_of(room: Workshop) -> Pace | None:
    """None without a time limit. The step under way loses time only once past its allowance."""
    round_, now = room.round, timezone.now()
    if round_.minutes_available is None:
        return None
    steps = round_.events.filter(kind__in=[Event.Kind.DISCUSSED, Event.Kind.CLOSING])
    step, closing = steps.last(), workshop_stage(round_).closing_minutes
    if step and step.kind == Event.Kind.CLOSING:
        current, later = closing, 0
    else:
        topics = still_to_do(round_)
        current = minutes_of_talk(t for t in topics if t.key in room.keys)
        current = current if step else MINUTES_TO_OPEN
        later = minutes_of_talk(t for t in topics if t.key not in room.keys) + closing
    start = room.started_at or now
    left = round_.minutes_available - (now - start).total_seconds() / 60
    on_step = (now - (step.at if step else start)).total_seconds() / 60
    return Pace(round(left), round(left - max(0, current - on_step) - later))


def workshops_for(panellist: Panellist) -> QuerySet[Round]:
    """Drafts are among them, since a pack is read before the day."""
    theirs = [key for key, stage in stages().items() if panellist.role in stage.roles]
    workshops = Round.objects.workshops().filter(study=panellist.study_id, stage__in=theirs)
    return workshops.exclude(state=State.CANCELLED)


def pack_for(visitor: SignedInPanellist, round_: Round) -> list[dict[str, Any]]:
    """A topic's own `before` and `prompt` are left out: they may rest on an unreleased round."""
    topics = [topic for topic in agenda_of(round_) if topic.aside != Aside.NO_TIME]
    items = [Item(key=topic.key) for topic in topics]
    person = visitor.panellist.pseudonym_id
    blank = AnswerSheet(round_, person, items, {}, frozenset(), False, timezone.now())
    earlier, terms = earlier_for(visitor, blank), workshop_stage(round_).terms(round_.study)
    return [
        {
            "key": topic.key,
            "label": topic.label,
            "ask": topic.ask,
            "terms": [terms[pk] for pk in topic.term_ids if pk in terms],
            "people": sum(n for _, n in shown.get("spread", {}).get("bars", ())),
        }
        | shown
        for topic in topics
        for shown in [earlier.get(topic.key, {})]
    ]
