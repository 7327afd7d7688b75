"""The pages that collect published figures to check the panel, and switch the correction."""

from dataclasses import dataclass, replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from bnbuild.actions.building import request_build
from bnbuild.forms.amendments import row_query
from bnbuild.handover import current_network
from bnbuild.maths.fitting.bias import LEAST_FIGURES
from bnbuild.maths.fitting.known import Figure
from bnbuild.maths.fitting.naming import briefly
from bnbuild.queries.amendments import Meaning, amended, meanings, of_kind, worded
from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.people.studies.actions import change_study
from probabilities.handover import answers_for
from probabilities.queries.planner import FIGURES_WANTED
from structure.handover import ChosenStructure, chosen_structure


@dataclass(frozen=True)
class Suggestion:
    row: str
    url: str  # Of its form.


@team_view(Can.VIEW)
def published(request: TeamRequest, study: Study) -> HttpResponse:
    context: dict[str, Any] = {
        "wanted": FIGURES_WANTED,
        "least": LEAST_FIGURES,
        "current": current_network(study),
    }
    if chosen := chosen_structure(study):
        applying = meanings(study.amendments.all(), chosen)
        entered = [
            (a, worded(chosen.structure, m)) for a, m in applying.items() if a.same_population
        ]
        context |= {"has_structure": True, "amendments": entered}
        try:
            if len(entered) < FIGURES_WANTED:
                context["suggestions"] = _suggestions(study, chosen, list(applying.values()))
        except InputError as error:
            context["problems"] = error.problems
    return render(request, "bnbuild/published.html", context)


def _suggestions(
    study: Study, chosen: ChosenStructure, applying: list[Meaning]
) -> list[Suggestion]:
    """Always a full list, since few rows of any network have been published."""
    from bnbuild.maths.planning import suggest_figures  # Every command's start would pay.

    structure, figures = amended(chosen.structure, applying), of_kind(Figure, applying)
    questions = suggest_figures(
        structure, answers_for(study, chosen), study.method, figures, FIGURES_WANTED
    )
    return [
        Suggestion(
            briefly(structure, question),
            reverse("bnbuild:amend", args=[study.pk, chosen.rows[question.variable].pk])
            + f"?{row_query(structure, question)}#figure",
        )
        for question in questions
    ]


@team_view(Can.EDIT, locks=True)
@require_POST
def correction(request: TeamRequest, study: Study) -> HttpResponse:
    change_study(
        study=study,
        title=study.title,
        population=study.population,
        improvement=study.improvement,
        method=replace(study.method, correct_bias=request.POST.get("correct_bias") == "yes"),
        by=request.user,
    )
    return redirect(request_build(study=study, by=request.user))
