"""A device on which anyone in the room votes with their card's code. It signs nobody in."""

import random
import re
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec
from django.contrib.auth import logout
from django.core import signing
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from elicitation.errors import InputError
from elicitation.languages import use_language
from elicitation.models import AgendaItem, Answer, Panellist, Round, SignInLink, Study, Workshop
from elicitation.models.round import UNFINISHED, State
from elicitation.people.panel.access import SignedInPanellist, studies_signed_in_to
from elicitation.people.panel.links import digest
from elicitation.rounds.actions.answering import (
    Revision,
    SaveResult,
    rounds_visible_to,
    save_answers,
    submit,
)
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.facilitating import arrive
from elicitation.rounds.workshops.screens import (
    ballot_details,
    before_the_room,
    open_ballot,
    rooms,
    stamp,
)
from elicitation.rounds.workshops.stage import OUTSIDE, Given, read_ranking

LENGTH = 10
SALT = "shared device"


def card_code(link: str) -> str:
    """For a sign-in link's path or address. It lasts as long as that link, and signs nobody in."""
    code = digest(link.rstrip("/").rpartition("/")[2])[:LENGTH].upper()
    return f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"


def holder_of(study: Study, typed: str) -> Panellist | None:
    """A scanner types the card's whole link."""
    typed = card_code(typed.strip()) if "/" in typed else typed
    code = re.sub(r"[\s-]", "", typed).lower().replace("o", "0")
    if not re.fullmatch(f"[0-9a-f]{{{LENGTH}}}", code):
        return None
    links = SignInLink.objects.filter(panellist__study=study, revoked=False)
    link = links.filter(token_hash__startswith=code).select_related("panellist").first()
    return link.panellist if link else None


class TooLate(Exception):
    """The ballot closed before the answer arrived."""


def shared_path(round_: Round) -> str:
    return reverse("workshop_shared", args=[signing.Signer(salt=SALT).sign(str(round_.pk))])


def vote_by_code(*, round_: Round, code: str, vote: str, picks: Mapping[str, str]) -> None:
    """Mark the card's owner present, and store their answer to the ballot numbered `vote`."""
    person = _card_owner(round_, code)
    arrive(round_=round_, panellist=person)
    if not vote:
        return
    ballot = open_ballot(round_)
    if ballot is None or str(ballot.number) != vote:
        raise TooLate
    if ballot.is_vote:
        given = [_choice(topic, picks) for topic in round_.agenda.filter(key__in=ballot.keys)]
    else:
        given = list(read_ranking(workshop_stage(round_).closing_lists(round_), picks))
    device = uuid.uuid4()
    revisions = [
        Revision(uuid.uuid4(), device, 0, key, status, value, change=Answer.Change.VALUE)
        for key, status, value in given
    ]
    if reason := picks.get("reason", "").replace("\0", "").strip():
        revisions = [replace(each, comment=reason, change=None) for each in revisions]
    # No link has this access, so whoever later finds the card cannot read the vote.
    visitor = SignedInPanellist(person, uuid.uuid4(), frozenset())
    with transaction.atomic():
        sent = save_answers(visitor=visitor, round_=round_, revisions=revisions, vote=ballot.number)
        if refused := [receipt.message for receipt in sent if receipt.fate == SaveResult.REFUSED]:
            raise InputError(*refused)
        if any(receipt.fate == SaveResult.LATE for receipt in sent):
            raise TooLate
        if not ballot.is_vote:
            submit(visitor=visitor, round_=round_, is_checked=True)


def _card_owner(round_: Round, code: str) -> Panellist:
    if round_.state != State.OPEN:
        raise TooLate
    person = holder_of(round_.study, code)
    if person is None or not rounds_visible_to(person).filter(pk=round_.pk).exists():
        raise InputError(_("That code is not on anyone's card. Check it and try again."))
    if person.standing != Panellist.Standing.ACTIVE or not person.has_consented():
        raise InputError(
            _("First agree to take part: ask the team for a consent form, or open your own link.")
        )
    return person


def _choice(topic: AgendaItem, picks: Mapping[str, str]) -> Given:
    """`picks` holds, by a topic's position, a choice's index, figures as JSON, or "outside"."""
    pick = picks.get(str(topic.position), "")
    values = {str(index): value for index, value in enumerate(topic.values)}
    if pick == OUTSIDE:
        return topic.key, Answer.Status.OUTSIDE_EXPERTISE, None
    if not topic.choices:
        with suppress(msgspec.DecodeError, RecursionError):
            return topic.key, Answer.Status.ANSWERED, msgspec.json.decode(pick)
    if pick not in values:
        raise InputError(_("Choose an answer for %(topic)s.") % {"topic": topic.label})
    return topic.key, Answer.Status.ANSWERED, values[pick]


def _stamp(room: Workshop) -> str:
    """Nothing but the end of a ballot interrupts someone who is filling it in."""
    ballot = open_ballot(room.round)
    return f"ballot-{ballot.number}" if ballot else stamp(room)


@never_cache
def shared(request: HttpRequest, token: str) -> HttpResponse:
    try:
        round_id = signing.Signer(salt=SALT).unsign(token)
    except signing.BadSignature:
        raise Http404 from None
    room = get_object_or_404(rooms(), round=round_id, round__state__in=UNFINISHED)
    if "pulse" in request.GET:
        return JsonResponse({"stamp": _stamp(room)})
    use_language(room.round.study.language)
    context: dict[str, Any] = before_the_room(room)
    context |= ballot_details(context) | {"stamp": _stamp(room), "sent": request.GET.get("sent")}
    if "hand_over" in request.POST:
        logout(request)
        return redirect(request.path)
    if request.method == "POST":
        code, vote = request.POST.get("code", ""), request.POST.get("vote", "")
        try:
            vote_by_code(round_=room.round, code=code, vote=vote, picks=request.POST.dict())
        except TooLate:
            return redirect(f"{request.path}?sent=late")
        except InputError as error:
            context["problems"] = error.problems
        else:
            return redirect(f"{request.path}?sent={'vote' if vote else 'arrival'}")
    if context["ballot"] and not context["ballot"].is_vote:
        # Each person gets another order, so that none anchors the panel.
        context["lists"] = [
            replace(listed, entries=random.sample(listed.entries, len(listed.entries)))
            for listed in context["stage"].closing_lists(room.round)
        ]
    context["signed_in"] = request.user.is_authenticated or bool(studies_signed_in_to(request))
    return render(request, "elicitation/workshop/shared.html", context)
