"""What a workshop will discuss, and for how long."""

import math
from collections.abc import Sequence
from dataclasses import asdict

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import AgendaItem, Round, Workshop
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops.stage import WorkshopStage

MINUTES_A_TOPIC = 3
MINUTES_A_RELATED_TOPIC = 1  # It shares a discussion with one before it.
MINUTES_TO_CLOSE = 10


def workshop_stage(round_: Round) -> WorkshopStage:
    stage = stage_of(round_)
    if not isinstance(stage, WorkshopStage):
        raise InputError(_("This stage has no workshop."))
    return stage


def proposed_agenda(round_: Round) -> list[AgendaItem]:
    """What it would be if the workshop opened now, not yet saved."""
    stage = workshop_stage(round_)
    topics = sorted(stage.agenda(round_.study), key=lambda topic: -topic.stakes)
    if not (topics or stage.closing_task):
        raise InputError(_("Nothing lacks consensus, so a workshop has nothing to discuss."))
    return [
        AgendaItem(round=round_, position=position, **asdict(topic))
        for position, topic in enumerate(topics, 1)
    ]


def freeze_agenda(round_: Round) -> None:
    AgendaItem.objects.bulk_create(proposed_agenda(round_))
    Workshop.objects.create(round=round_)


def minutes_for(round_: Round, topics: Sequence[AgendaItem]) -> int:
    discussions = len({topic.group or topic.key for topic in topics})
    minutes = discussions * MINUTES_A_TOPIC + (len(topics) - discussions) * MINUTES_A_RELATED_TOPIC
    return math.ceil(minutes + MINUTES_TO_CLOSE * bool(workshop_stage(round_).closing_task))
