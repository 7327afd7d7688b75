"""A panellist's own copy of the agenda."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from elicitation.models import Item, Panellist, Round
from elicitation.models.round import State
from elicitation.people.panel.access import SignedInPanellist
from elicitation.rounds.queries.earlier import earlier_for
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stages
from elicitation.rounds.workshops.agenda import proposed_agenda, workshop_stage


def workshops_for(panellist: Panellist) -> QuerySet[Round]:
    """Drafts are among them, since a pack is read before the day."""
    theirs = [key for key, stage in stages().items() if panellist.role in stage.roles]
    workshops = Round.objects.workshops().filter(study=panellist.study_id, stage__in=theirs)
    return workshops.exclude(state=State.CANCELLED).defer("snapshot")


def pack_for(visitor: SignedInPanellist, round_: Round) -> list[dict[str, Any]]:
    """A topic's own `before` and `prompt` are left out: they may rest on an unreleased round."""
    topics = proposed_agenda(round_) if round_.state == State.DRAFT else list(round_.agenda.all())
    items = [Item(key=topic.key) for topic in topics]
    person = visitor.panellist.pseudonym_id
    blank = AnswerSheet(round_, person, items, {}, frozenset(), False, timezone.now())
    earlier, terms = earlier_for(visitor, blank), workshop_stage(round_).terms(round_.study)
    return [
        {
            "label": topic.label,
            "ask": topic.ask,
            "terms": [terms[pk] for pk in topic.term_ids if pk in terms],
            "people": sum(n for _, n in shown.get("spread", {}).get("bars", ())),
        }
        | shown
        for topic in topics
        for shown in [earlier.get(topic.key, {})]
    ]
