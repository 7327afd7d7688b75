"""The team's pages: the scenarios, and preparing a round of them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.models.round import State
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.setting_aside import asks_first
from validation.scenarios import actions
from validation.scenarios.forms import DrawForm, RoundForm, ScenarioForm
from validation.scenarios.queries.audience import prepare_round
from validation.scenarios.queries.findings import resolve
from validation.scenarios.queries.sampling import draw_scenarios


@team_view(Can.VIEW)
def scenarios(request: TeamRequest, study: Study) -> HttpResponse:
    version = actions.network_to_validate(study)
    opened = study.rounds.filter(stage="validation", state__in=[State.OPEN, State.CLOSED])
    resolved = ((row, *resolve(row, version)) for row in study.scenarios.all())
    context = {
        "scenarios": [(row, findings.items(), problems) for row, findings, problems in resolved],
        "opened": opened.first(),
    }
    return render(request, "validation/scenarios.html", context)


@team_view(Can.EDIT, locks=True)
@asks_first
def write(request: TeamRequest, study: Study, scenario_id: int | None = None) -> HttpResponse:
    scenario = None if scenario_id is None else get_object_or_404(study.scenarios, pk=scenario_id)
    form = ScenarioForm(posted(request), actions.network_to_validate(study), scenario)
    if form.is_valid():
        with problems_shown_on(form):
            if scenario:
                replies = {name: name in request.POST for name in ("set_aside", "reworded")}
                actions.change_once_agreed(
                    scenario=scenario, **form.scenario(), **replies, by=request.user
                )
            else:
                actions.add_scenario(study=study, **form.scenario(), by=request.user)
            messages.success(request, _("The scenario is saved."))
            return redirect("validation:scenarios", study.pk)
    return render(request, "validation/scenario_form.html", {"form": form, "scenario": scenario})


@team_view(Can.EDIT)
@require_POST
def remove(request: TeamRequest, study: Study, scenario_id: int) -> HttpResponse:
    scenario = get_object_or_404(study.scenarios, pk=scenario_id)
    actions.remove_scenario(scenario=scenario, by=request.user)
    messages.success(request, _("Removed “%(title)s”.") % {"title": scenario.title})
    return redirect("validation:scenarios", study.pk)


@team_view(Can.EDIT)
def draw(request: TeamRequest, study: Study) -> HttpResponse:
    actions.network_to_validate(study)
    form = DrawForm(posted(request), label_suffix="")
    if form.is_valid():
        with problems_shown_on(form):
            drawn = draw_scenarios(study=study, **form.cleaned_data, by=request.user)
            text = _("Scenarios drawn: %s. Read each vignette, and edit any that reads badly.")
            messages.success(request, text % len(drawn))
            return redirect("validation:scenarios", study.pk)
    return render(request, "validation/draw.html", {"form": form})


@team_view(Can.RUN, locks=True)
def prepare(request: TeamRequest, study: Study) -> HttpResponse:
    form = RoundForm(posted(request), actions.network_to_validate(study))
    if form.is_valid():
        with problems_shown_on(form):
            return redirect(prepare_round(study=study, **form.choices(), by=request.user))
    return render(request, "validation/prepare.html", {"form": form})
