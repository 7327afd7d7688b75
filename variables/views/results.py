"""The team's results, tidying and confirmation."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.maths.names import name_key
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.outcomes import current_outcome
from elicitation.rounds.actions.setting_aside import asks_first, keeping_answers
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import summarised_round_or_404
from variables.actions import deciding, tidying
from variables.forms import OverrideForm
from variables.models import Variable
from variables.queries.results import STAGE, Standing, results_of, summarised_rounds
from variables.views.grouping import by_status


@team_view(Can.VIEW)
def results(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = summarised_round_or_404(study, STAGE, round_id)
    context = {
        "round": round_,
        "stage": stage_of(round_),
        "groups": by_status([r for r in results_of(study, up_to=round_) if r.status]),
        "method": round_.method,
        "waiting": study.variables.filter(standing=Standing.SUGGESTED).count(),
    }
    return render(request, "variables/results.html", context)


@team_view(Can.VIEW, to_post=Can.EDIT)
def decide(request: TeamRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        deciding.confirm_variables(study=study, by=request.user)
        messages.success(request, _("The variables that go forward are confirmed."))
        return redirect(study)
    found, rounds = results_of(study), summarised_rounds(study)
    forward, outcome = deciding.going_forward(study, found), current_outcome(study, STAGE)
    rows = sorted(study.variables.select_related("merged_into"), key=lambda r: name_key(r.name))
    context = {each.value: [row for row in rows if row.standing == each] for each in Standing} | {
        "groups": by_status(found),
        "round": rounds[-1] if rounds else None,
        "method": rounds[-1].method if rounds else study.method,
        "forward": len(forward),
        "undecided": sum(result.is_open and not result.override for result in found),
        "can_skip": not rounds and any(r.variable.guess and not r.override for r in found),
        "outcome": outcome,
        "is_confirmed": outcome and outcome.data == deciding.outcome_data(forward),
    }
    return render(request, "variables/decide.html", context)


@team_view(Can.EDIT)
@require_POST
@asks_first
def tidy(request: TeamRequest, study: Study) -> HttpResponse:
    action, by = request.POST.get("action"), request.user
    if action == "skip":
        deciding.use_own_categories(study=study, reason=request.POST.get("reason", ""), by=by)
    elif action in ("accept", "decline"):
        tidying.decide_suggestion(variable=_chosen(request), accept=action == "accept", by=by)
    elif action == "merge":
        duplicate, into = _chosen(request), _chosen(request, "into")
        with keeping_answers(study, unless="set_aside" in request.POST):
            tidying.merge_variables(duplicate=duplicate, into=into, by=by)
    elif action == "unmerge":
        tidying.undo_merge(duplicate=_chosen(request), by=by)
    else:
        raise Http404
    return redirect("variables:decide", study.pk)


def _chosen(request: TeamRequest, field: str = "variable") -> Variable:
    rows = {str(row.pk): row for row in request.study.variables.all()}
    if (row := rows.get(request.POST.get(field, ""))) is None:
        raise InputError(_("Choose a variable from the list."))
    return row


@team_view(Can.EDIT)
def overrule(request: TeamRequest, study: Study, variable_id: int) -> HttpResponse:
    variable = get_object_or_404(study.variables, pk=variable_id, standing=Standing.LISTED)
    form = OverrideForm(posted(request))
    if form.is_valid():
        with problems_shown_on(form):
            deciding.overrule_variable(variable=variable, by=request.user, **form.cleaned_data)
            return redirect(f"{reverse('variables:decide', args=[study.pk])}#v{variable.pk}")
    [result] = (each for each in results_of(study) if each.variable == variable)
    context = {"form": form, "result": result}
    return render(request, "variables/overrule.html", context, status=400 if form.errors else 200)
