"""A final round's group figures. Each stage supplies those that its results page shows."""

from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from elicitation.api.operations import OBJECT, operation, route
from elicitation.api.rounds import ROUND
from elicitation.models import Round, Study
from elicitation.rounds.pages import summarised_round_or_404
from elicitation.rounds.stage import stage_of
from elicitation.studies.access import Can

Results = Callable[[Round], dict[str, Any]]


RESULTS: dict[str, Results] = {}  # Each app's `api.py` adds its own.


@operation(Can.VIEW, gives=OBJECT)
def read_results(request: Request, study: Study, round_id: int) -> dict[str, Any]:
    """Not found until the round is final. Figures from too few answers are withheld."""
    stage = get_object_or_404(study.rounds.only("study", "stage"), pk=round_id).stage
    round_ = summarised_round_or_404(study, stage, round_id)
    stale = stage_of(round_).why_round_stale(round_)
    return {"stage": stage, "number": round_.number, "out_of_date": stale} | RESULTS[stage](round_)


urlpatterns = [route(ROUND + "results/", "results", get=read_results)]
