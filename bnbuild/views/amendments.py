"""The team's pages for amendments, and the switch for correcting the panel's bias."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bnbuild.actions import amending
from bnbuild.actions.versions import request_build
from bnbuild.forms import ImpossibleForm, ModelChoiceForm
from bnbuild.models import current_network
from bnbuild.queries.amendments import amended, meanings, worded
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.people.studies.actions import change_study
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
    kinds = (ImpossibleForm, ModelChoiceForm)
    forms = [kind(posted(request), structure, name) for kind in kinds]
    for form in forms:
        if form.is_valid():
            with problems_shown_on(form):
                amending.amend(study=study, meaning=form.meaning(), by=request.user)
                messages.success(request, _("Saved. It applies from the next build."))
                return redirect(f"{request.path}#top")  # Or the browser keeps the form's fragment.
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
    page = "published" if "from_figures" in request.POST else "amendments"
    return redirect(f"bnbuild:{page}", study.pk)


def _listing(study: Study, chosen: ChosenStructure | None, *only: Q) -> dict[str, Any]:
    listed = list(study.amendments.filter(*only))
    words = {}
    if chosen:
        words = {a: worded(chosen.structure, m) for a, m in meanings(listed, chosen).items()}
    return {
        "amendments": [(each, words.get(each)) for each in listed],
        "current": current_network(study),
    }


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
