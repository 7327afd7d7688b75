"""The simulated panel in the room."""

import uuid
from random import Random
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.exchange.example.simulation import NAME
from elicitation.models import Ballot, Round, Study
from elicitation.people.panel.access import SignedInPanellist
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.answering import Revision, save_answers
from elicitation.rounds.queries.responses import latest_counted
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops.facilitating import arrive

PULL = 6  # The power to which earlier counts are raised: discussion favours the commoner views.


def cast_votes(round_: Round) -> None:
    ballot = round_.ballots.filter(kind=Ballot.Kind.VOTE, is_open=True).first()
    if ballot is None:
        raise InputError(_("Open a vote first."))
    topics = list(round_.agenda.filter(key__in=ballot.keys))
    for panellist in stage_of(round_).people(round_).filter(name__startswith=NAME):
        device, revisions = uuid.uuid4(), []
        for topic in topics:
            chance = Random(f"{topic.label} {ballot.number} {panellist.name}")
            if topic.choices:
                weights = [count**PULL + 1 for count in topic.before] if topic.before else None
                [value] = chance.choices(topic.values, weights)
            else:
                value = chance.choice(_given_before(round_, topic.key) or [None])
            revisions.append(Revision(uuid.uuid4(), device, 1, topic.key, value=value))
        arrive(round_=round_, panellist=panellist)
        visitor = SignedInPanellist(panellist, device, frozenset([device]))
        save_answers(visitor=visitor, round_=round_, revisions=revisions, vote=ballot.number)


def _given_before(round_: Round, key: str) -> list[Any]:
    """A simulated panellist takes up one of the figures that the panel gave earlier."""
    said = latest_counted(stage_of(round_).finished_rounds(round_.study), {key: key})
    return sorted((response.value for _key, response, _round in said), key=repr)


@team_view(Can.RUN)
@require_POST
def simulate_votes(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    if not study.is_example:
        raise Http404
    cast_votes(get_object_or_404(study.rounds.workshops(), pk=round_id))
    return redirect("workshop_control", study.pk, round_id)
