"""Where a panellist's device sends answers, and learns of those that other devices sent."""

import threading
from typing import Any

from django.db import connection
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.decorators import api_view, authentication_classes, permission_classes
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from elicitation.models import Answer, Panellist, Round
from elicitation.people.panel.access import SignedInPanellist, visitor_to
from elicitation.rounds.actions.answering import (
    Revision,
    SaveResult,
    ballot_for,
    save_answers,
    sheet_for,
    visible_round,
)
from elicitation.rounds.queries.sheet import milliseconds, stored_for

MAX_BATCH = 500


class RevisionSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    device = serializers.UUIDField()
    sequence = serializers.IntegerField(min_value=0, max_value=2**53)
    key = serializers.CharField(max_length=400)
    status = serializers.ChoiceField(Answer.Status.values, default=Answer.Status.ANSWERED)
    value = serializers.JSONField(allow_null=True, default=None)
    comment = serializers.CharField(allow_blank=True, default="")
    change = serializers.ChoiceField(Answer.Change.values, allow_null=True, default=None)
    age_ms = serializers.IntegerField(default=0)


class BatchSerializer(serializers.Serializer):
    panellist = serializers.IntegerField()
    answers = serializers.ListField(child=serializers.DictField(), max_length=MAX_BATCH)


# Made once, because a serializer copies all its fields when it is made.
_BATCH, _REVISION = BatchSerializer(), RevisionSerializer()
_PANELLIST = serializers.IntegerField()
_VOTE = serializers.IntegerField(min_value=0, max_value=10**6)
# A round's saves are quicker one at a time than competing for the GIL. On SQLite, which has one
# writer, all saves take turns, or each would sleep for up to 100 ms between tries.
_TURNS = [threading.Lock() for _turn in range(64)]


@never_cache
@api_view(["GET", "POST"])
@authentication_classes([])
@permission_classes([])
def answers(request: Request, study_id: int, round_id: int) -> Response:
    if request.method != "POST":
        return _read(request, study_id, round_id)
    with _TURNS[0 if connection.vendor == "sqlite" else round_id % len(_TURNS)]:
        return _save(request, study_id, round_id)


def _admit(request: Request, study_id: int, round_id: int) -> tuple[SignedInPanellist, Round, int]:
    """Who is asking, the round, and the number of a workshop's vote or else 0."""
    visitor = visitor_to(study_id, request)
    if visitor is None or not visitor.panellist.joined_at:
        raise PermissionDenied
    SessionAuthentication().enforce_csrf(request)
    if (round_ := visible_round(visitor.panellist, round_id)) is None:
        raise Http404
    return visitor, round_, _VOTE.run_validation(request.query_params.get("vote", 0))


def _require_same_person(visitor: SignedInPanellist, panellist_id: int) -> None:
    """A tab left open on a shared computer must not act for whoever signed in next."""
    if panellist_id != visitor.panellist.pk:
        raise PermissionDenied


def _read(request: Request, study_id: int, round_id: int) -> Response:
    visitor, round_, vote = _admit(request, study_id, round_id)
    _require_same_person(visitor, _PANELLIST.run_validation(request.query_params.get("panellist")))
    if (ballot := ballot_for(round_, vote)) is None:
        raise Http404
    return Response(stored_for(sheet_for(visitor, round_, ballot if vote else None)))


def _save(request: Request, study_id: int, round_id: int) -> Response:
    visitor, round_, vote = _admit(request, study_id, round_id)
    batch = _BATCH.run_validation(request.data)
    _require_same_person(visitor, batch["panellist"])
    if visitor.panellist.standing != Panellist.Standing.ACTIVE:
        message = _("You have stopped taking part. Reload this page to take part again.")
        return _reply([_refusal(row, message) for row in batch["answers"]])
    revisions, receipts = [], []
    for row in batch["answers"]:
        try:
            revisions.append(Revision(**_REVISION.run_validation(row)))
        except serializers.ValidationError as error:
            message = _("The answer's %(fields)s could not be read.")
            fields = {"fields": ", ".join(error.detail)}
            receipts.append(_refusal(row, message % fields))
    saved = save_answers(visitor=visitor, round_=round_, revisions=revisions, vote=vote)
    return _reply([*receipts, *map(vars, saved)])


def _refusal(row: dict[str, Any], message: str) -> dict[str, Any]:
    return {"id": row.get("id"), "fate": SaveResult.REFUSED, "message": message}


def _reply(receipts: list[dict[str, Any]]) -> Response:
    return Response({"receipts": receipts, "at": milliseconds(timezone.now())})
