"""A phone that follows the room."""

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from elicitation.models import Workshop
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.people.panel.links import digest
from elicitation.rounds.actions.answering import rounds_visible_to, sheet_for
from elicitation.rounds.queries.sheet import saved_for
from elicitation.rounds.workshops.facilitating import arrive
from elicitation.rounds.workshops.screens import (
    ballot_details,
    before_the_room,
    results,
    rooms,
    stamp,
)

ADMITTED_SECONDS = 20
LOOK_SECONDS = 0.2


def _room(visitor: SignedInPanellist, round_id: int) -> Workshop:
    theirs = rooms().filter(round__in=rounds_visible_to(visitor.panellist))
    return get_object_or_404(theirs, round=round_id)


@panel_view()
def follow(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    room = _room(visitor, round_id)
    round_, context = room.round, before_the_room(room)
    context["stamp"] = stamp(room)
    if context["is_open"]:
        arrive(round_=round_, panellist=visitor.panellist)
    if ballot := context["ballot"]:
        if not ballot.is_vote:
            return redirect(context["stage"].url("answer", round_))
        sheet = sheet_for(visitor, round_, ballot)
        url = f"{reverse('save_answers', args=[round_.study_id, round_.pk])}?vote={ballot.number}"
        context |= ballot_details(context)
        context |= {"sheet": sheet, "saved": saved_for(sheet) | {"url": url}}
        context["values"] = {topic.key: topic.values for topic in context["topics"]}
    else:
        context["results"] = results(context)
    return render(request, "elicitation/workshop/phone.html", context)


@never_cache
def phone_pulse(request: HttpRequest, study_id: int, round_id: int) -> HttpResponseBase:
    """Every phone asks each second, and learns only that something changed.

    So a sign-in is checked in full only now and then, and phones share each look at the room.
    """
    place = f"{study_id}:{round_id}"
    admitted = f"admitted:{place}:{digest(request.session.session_key or '')}"
    if not cache.get(admitted):
        response = _checked_pulse(request, study_id, round_id=round_id)
        if response.status_code == 200:
            cache.set(admitted, True, ADMITTED_SECONDS)
        return response
    look = cache.get_or_set(
        f"stamp:{place}", lambda: stamp(get_object_or_404(rooms(), round=round_id)), LOOK_SECONDS
    )
    return JsonResponse({"stamp": look})


@panel_view()
def _checked_pulse(
    request: PanelRequest, visitor: SignedInPanellist, round_id: int
) -> HttpResponse:
    return JsonResponse({"stamp": stamp(_room(visitor, round_id))})
