"""Saved cases, and sending questions back to the panel, in the REST API."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import OBJECT, STUDY, UploadSerializer, operation, route
from elicitation.models import Study
from elicitation.people.permissions import Can
from probabilities import handover as probabilities
from validation.files.saved_case import read_saved_case
from validation.saved_cases.queries import open_case, seems_too_low


class QuestionsSerializer(serializers.Serializer):
    questions = serializers.ListField(child=serializers.CharField(), help_text="Drivers' keys.")


@operation(Can.VIEW, takes=UploadSerializer, gives=OBJECT)
def open_saved_case(request: Request, study: Study, file: tuple[str, bytes]) -> Any:
    """Nothing is stored. Names are the current version's, and figures are percentages.

    `drivers` are the questions behind `traced`: the result that looks wrong, or else the likeliest.
    """
    case = open_case(study, read_saved_case(*file))
    traced = case.doubted or case.likeliest
    return {
        "saved_from": case.saved_from.number if case.saved_from else None,
        "current": case.current.number,
        "findings": case.findings,
        "lost": case.lost,
        "note": case.note,
        "is_altered": case.is_altered,
        "results": case.results,
        "traced": traced,
        "drivers": [d.as_json() for d in case.drivers(traced, too_low=seems_too_low(traced))],
    }


@operation(Can.RUN, takes=QuestionsSerializer, gives=OBJECT, status=201)
def send_questions_back(request: Request, study: Study, questions: list[str]) -> Any:
    """Drafts a round of probabilities with these questions alone, and gives its id as `round`."""
    return {"round": probabilities.send_back(study=study, keys=questions, by=request.user).pk}


urlpatterns = [
    route(STUDY + "saved-case/", "saved_case", post=open_saved_case),
    route(STUDY + "send-back/", "send_back", post=send_questions_back),
]
