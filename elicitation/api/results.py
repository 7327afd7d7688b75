"""A final round's group figures. Each stage supplies those that its results page shows."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from elicitation.api.operations import OBJECT, operation, route
from elicitation.api.rounds import ROUND
from elicitation.models import Study
from elicitation.people.permissions import Can
from elicitation.registry import plugins
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import summarised_round_or_404


@operation(Can.VIEW, gives=OBJECT)
def read_results(request: Request, study: Study, round_id: int) -> dict[str, Any]:
    """Not found until the round is final. Figures from too few answers are withheld."""
    stage = get_object_or_404(study.rounds.only("study", "stage"), pk=round_id).stage
    round_ = summarised_round_or_404(study, stage, round_id)
    stale = stage_of(round_).why_round_stale(round_)
    results = {key: read for each in plugins() for key, read in each.results.items()}
    return {"stage": stage, "number": round_.number, "out_of_date": stale} | results[stage](round_)


urlpatterns = [route(ROUND + "results/", "results", get=read_results)]
