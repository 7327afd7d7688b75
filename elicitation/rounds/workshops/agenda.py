"""What a workshop will discuss, for how long, and a panellist's own copy of that."""

import math
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import AgendaItem, Item, Panellist, Round
from elicitation.models.round import State
from elicitation.people.panel.access import SignedInPanellist
from elicitation.rounds.feedback import earlier_for
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stage_of, stages
from elicitation.rounds.workshops.stage import WorkshopStage

MINUTES_A_TOPIC = 3
MINUTES_A_RELATED_TOPIC = 1  # It is discussed with an earlier topic.
MINUTES_TO_CLOSE = 10


def workshop_stage(round_: Round) -> WorkshopStage:
    stage = stage_of(round_)
    if not isinstance(stage, WorkshopStage):
        raise InputError(_("This stage has no workshop."))
    return stage


def minutes_for(round_: Round, topics: Sequence[AgendaItem]) -> int:
    discussions = len({topic.group or topic.key for topic in topics})
    minutes = discussions * MINUTES_A_TOPIC + (len(topics) - discussions) * MINUTES_A_RELATED_TOPIC
    return math.ceil(minutes + MINUTES_TO_CLOSE * bool(workshop_stage(round_).closing_task))


def workshops_for(panellist: Panellist) -> QuerySet[Round]:
    """Drafts are among them, since a pack is read before the day."""
    theirs = [key for key, stage in stages().items() if panellist.role in stage.roles]
    workshops = Round.objects.workshops().filter(study=panellist.study_id, stage__in=theirs)
    return workshops.exclude(state=State.CANCELLED).defer("snapshot")


def pack_for(visitor: SignedInPanellist, round_: Round) -> list[dict[str, Any]]:
    """A topic's own `before` and `prompt` are left out: they may rest on an unreleased round."""
    topics = (
        workshop_stage(round_).proposed_agenda(round_)
        if round_.state == State.DRAFT
        else list(round_.agenda.all())
    )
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
