"""The team's pages for amendments, and for checking the panel against published figures."""

from dataclasses import dataclass, replace
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bnbuild.actions import amending
from bnbuild.actions.versions import request_build
from bnbuild.forms import FigureForm, ImpossibleForm, ModelChoiceForm, row_query
from bnbuild.maths.fitting.bias import LEAST_FIGURES
from bnbuild.maths.fitting.design import briefly
from bnbuild.maths.fitting.known import PublishedRow
from bnbuild.models import current_network
from bnbuild.queries.amendments import Meaning, amended, meanings, of_kind, worded
from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.people.studies.actions import change_study
from probabilities.handover import FIGURES_WANTED, answers_for
from probabilities.stored import about_variable
from structure.handover import ChosenStructure, chosen_structure


@team_view(Can.VIEW)
def amendments(request: TeamRequest, study: Study) -> HttpResponse:
    chosen = chosen_structure(study)
    context = _listing(study, chosen)
    context["variables"] = sorted(chosen.rows.items()) if chosen else []
    return render(request, "bnbuild/amendments.html", context)


@team_view(Can.VIEW, to_post=Can.EDIT)
def amend(request: TeamRequest, study: Study, variable_id: int) -> HttpResponse:
    row, chosen = get_object_or_404(study.variables, pk=variable_id), chosen_structure(study)
    if chosen is None or row not in chosen.rows.values():
        messages.info(request, _("That variable is not in the study's structure."))
        return redirect("bnbuild:amendments", study.pk)
    [name] = [name for name, other in chosen.rows.items() if other == row]
    structure = amended(chosen.structure, meanings(study.amendments.all(), chosen).values())
    kinds = (FigureForm, ImpossibleForm, ModelChoiceForm)
    forms = [kind(posted(request), structure, name, request.GET) for kind in kinds]
    for form in forms:
        if form.is_valid():
            with problems_shown_on(form):
                amending.amend(study=study, meaning=form.meaning(), by=request.user)
                messages.success(request, _("Saved. It applies from the next build."))
                back = request.path
                if form.cleaned_data.get("same_population"):
                    back = reverse("bnbuild:published", args=[study.pk])
                return redirect(f"{back}#top")  # Or the browser keeps the form's fragment.
    context = _listing(study, chosen, about_variable(row.pk))
    context |= {"row": row, "has_parents": bool(structure.parents(name))}
    return render(request, "bnbuild/amend.html", context | {str(f.prefix): f for f in forms})


@team_view(Can.EDIT)
@require_POST
def undo(request: TeamRequest, study: Study) -> HttpResponse:
    by_id = {str(each.pk): each for each in study.amendments.all()}
    if amendment := by_id.get(request.POST.get("amendment", "")):
        amending.undo(study=study, amendment=amendment, by=request.user)
        messages.success(request, _("Undone: %(what)s") % {"what": amendment.wording})
    return redirect("bnbuild:amendments", study.pk)


def _listing(study: Study, chosen: ChosenStructure | None, *only: Q) -> dict[str, Any]:
    listed = list(study.amendments.filter(*only))
    words = {}
    if chosen:
        words = {a: worded(chosen.structure, m) for a, m in meanings(listed, chosen).items()}
    return {
        "amendments": [(each, words.get(each)) for each in listed],
        "current": current_network(study),
    }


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

    structure, figures = amended(chosen.structure, applying), of_kind(PublishedRow, applying)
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
