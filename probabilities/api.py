"""Stage 3 in the REST API."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import STUDY, operation, route
from elicitation.models import Round, Study
from elicitation.people.permissions import Can
from elicitation.rounds.stage import stages
from probabilities.actions.discussion import change_discussion, draft_discussion
from probabilities.queries.answers import rows_of
from probabilities.queries.discussion import (
    discussion_draft,
    discussion_questions,
    is_discussion,
    question_labels,
)
from probabilities.queries.items import STAGE

SHOWN = ("label", "answers", "quorum", "outliers", "never_offer", "spreads", "fitted")


def round_results(round_: Round) -> dict[str, Any]:
    """The page says that a panel is split, and not how."""
    rows = [
        {name: getattr(row, name) for name in SHOWN} | {"is_split": row.camps}
        for row in rows_of(round_)
    ]
    return {"questions": rows, "discussion": is_discussion(round_)}


class QuestionSerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        """A serializer has a `label` of its own, so no attribute can have that name."""
        return {"key": serializers.CharField(), "label": serializers.CharField()}


class DiscussionSerializer(serializers.Serializer):
    round = serializers.IntegerField(allow_null=True, help_text="The draft's id, to open it by.")
    questions = QuestionSerializer(many=True)
    others = QuestionSerializer(many=True, help_text="Those that could be added.")


class DiscussionChangeSerializer(serializers.Serializer):
    add = serializers.ListField(child=serializers.CharField(), default=list)
    remove = serializers.ListField(child=serializers.CharField(), default=list)


@operation(Can.VIEW, gives=DiscussionSerializer())
def read_discussion(request: Request, study: Study) -> dict[str, Any]:
    """`round` is null unless a discussion is in draft."""
    draft = discussion_draft(study)
    return _described(draft) if draft else {"round": None, "questions": [], "others": []}


@operation(Can.RUN, gives=DiscussionSerializer(), status=201)
def prepare_discussion(request: Request, study: Study) -> dict[str, Any]:
    """Drafts one with the questions whose disagreement most moves the targets."""
    stage: Any = stages()[STAGE]
    return _described(draft_discussion(study=study, by=request.user, planner=stage.planner))


@operation(Can.RUN, takes=DiscussionChangeSerializer, gives=DiscussionSerializer())
def edit_discussion(request: Request, study: Study, **keys: list[str]) -> dict[str, Any]:
    return _described(change_discussion(study=study, by=request.user, **keys))


def _described(draft: Round) -> dict[str, Any]:
    labels, keys = question_labels(draft.study), discussion_questions(draft)
    return {
        "round": draft.pk,
        "questions": [{"key": key, "label": labels[key]} for key in keys],
        "others": [
            {"key": key, "label": label} for key, label in labels.items() if key not in keys
        ],
    }


urlpatterns = [
    route(
        STUDY + "discussion/",
        "discussion",
        get=read_discussion,
        post=prepare_discussion,
        patch=edit_discussion,
    )
]
