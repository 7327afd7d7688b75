"""A round's life-cycle, and its results once it is final."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.jobs import JobSerializer
from elicitation.api.operations import OBJECT, STUDY, operation, route
from elicitation.models import Job, Round, Study
from elicitation.people.permissions import Can
from elicitation.registry import plugins
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.queries import responses
from elicitation.rounds.queries.by_group import compare_groups
from elicitation.rounds.stage import stage_of, stages
from elicitation.rounds.views.base import summarised_round_or_404
from elicitation.rounds.views.groups import compared_round_or_404

ROUND = STUDY + "rounds/<int:round_id>/"
MOVES = {
    "open": lifecycle.open_round,
    "close": lifecycle.close_round,
    "cancel": lifecycle.cancel_round,
    "release": lifecycle.release_round,
}


class RoundSerializer(serializers.ModelSerializer):
    class Meta:
        model = Round
        fields = ["id", "stage", "number", "state", "is_workshop", "deadline"]


class TurnoutSerializer(RoundSerializer):
    asked = serializers.SerializerMethodField()
    submitted = serializers.SerializerMethodField()

    class Meta(RoundSerializer.Meta):
        fields = [*RoundSerializer.Meta.fields, "asked", "submitted"]

    def get_asked(self, round_: Round) -> int:
        return stage_of(round_).people(round_).count()

    def get_submitted(self, round_: Round) -> int:
        return len(responses.submitted(round_))


class DraftSerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        """The stages are listed late, because they import this module."""
        return {"stage": serializers.ChoiceField(list(stages()))}


class DeadlineSerializer(serializers.Serializer):
    deadline = serializers.DateTimeField(allow_null=True)


class MoveSerializer(serializers.Serializer):
    move = serializers.ChoiceField(list(MOVES))


class FinaliseSerializer(serializers.Serializer):
    count_unsubmitted = serializers.BooleanField(default=False)


@operation(Can.VIEW, gives=RoundSerializer(many=True))
def list_rounds(request: Request, study: Study) -> Any:
    return study.rounds.defer("context").order_by("pk")


@operation(Can.RUN, takes=DraftSerializer, gives=RoundSerializer(), status=201)
def draft_round(request: Request, study: Study, stage: str) -> Round:
    """If the stage has a round under way, that is the answer."""
    return lifecycle.draft_round(study=study, stage=stage, by=request.user)


@operation(Can.VIEW, gives=TurnoutSerializer())
def read_round(request: Request, study: Study, round_id: int) -> Round:
    return get_object_or_404(study.rounds, pk=round_id)


@operation(Can.RUN, takes=DeadlineSerializer, gives=RoundSerializer())
def set_deadline(request: Request, study: Study, round_id: int, deadline: datetime | None) -> Round:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    lifecycle.set_deadline(round_=round_, deadline=deadline, by=request.user)
    return round_


@operation(Can.RUN)
def discard_draft(request: Request, study: Study, round_id: int) -> None:
    lifecycle.discard_draft(round_=get_object_or_404(study.rounds, pk=round_id), by=request.user)


@operation(Can.RUN, takes=MoveSerializer, gives=RoundSerializer())
def move_round(request: Request, study: Study, round_id: int, move: str) -> Round:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    act: Any = MOVES[move]
    act(round_=round_, by=request.user)
    return round_


@operation(Can.RUN, takes=FinaliseSerializer, gives=JobSerializer(), status=202)
def finalise_round(request: Request, study: Study, round_id: int, **options: bool) -> Job:
    """The round's results exist once the job is done."""
    round_ = get_object_or_404(study.rounds, pk=round_id)
    return lifecycle.finalise_round(round_=round_, by=request.user, **options)


@operation(Can.VIEW, gives=OBJECT)
def read_results(request: Request, study: Study, round_id: int) -> dict[str, Any]:
    """Not found until the round is final. Figures from too few answers are withheld."""
    stage = get_object_or_404(study.rounds.only("study", "stage"), pk=round_id).stage
    round_ = summarised_round_or_404(study, stage, round_id)
    stale = stage_of(round_).why_round_stale(round_)
    results = {key: read for each in plugins() for key, read in each.results.items()}
    return {"stage": stage, "number": round_.number, "out_of_date": stale} | results[stage](round_)


@operation(Can.VIEW, gives=OBJECT)
def read_results_by_group(request: Request, study: Study, round_id: int) -> dict[str, Any]:
    """Flagged items come first. A blank group is everyone who is in none of those shown."""
    round_ = compared_round_or_404(study, round_id)
    items = [asdict(each) for each in compare_groups(round_)]
    return {"stage": round_.stage, "number": round_.number, "items": items}


urlpatterns = [
    route(STUDY + "rounds/", "rounds", get=list_rounds, post=draft_round),
    route(ROUND, "round", get=read_round, patch=set_deadline, delete=discard_draft),
    route(ROUND + "move/", "move", post=move_round),
    route(ROUND + "finalise/", "finalise", post=finalise_round),
    route(ROUND + "results/", "results", get=read_results),
    route(ROUND + "groups/", "round_groups", get=read_results_by_group),
]
