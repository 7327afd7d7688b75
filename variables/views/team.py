"""The team's pages: the variables' definitions, a round's results, and what goes forward."""

from dataclasses import asdict

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.maths.categories import Role, StudyCategory
from elicitation.maths.names import name_key
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.outcomes import current_outcome
from elicitation.rounds.actions.setting_aside import asks_first, keeping_answers
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import summarised_round_or_404
from variables.actions import decisions, definitions
from variables.actions.categories import change_categories, why_fixed
from variables.forms import (
    CategoryFormSet,
    NormalStatesForm,
    OverrideForm,
    TypedForm,
    VariableForm,
    VariablesFileForm,
)
from variables.maths.states import digest
from variables.models import Variable
from variables.queries.outcome import going_forward, outcome_data
from variables.queries.results import STAGE, Standing, by_status, results_of, summarised_rounds
from variables.wording import lists_of


@team_view(Can.VIEW, to_post=Can.EDIT)
def variable_list(request: TeamRequest, study: Study) -> HttpResponse:
    uploading, confirming = "upload" in request.POST, "normals" in request.POST
    typed = TypedForm(None if uploading or confirming else posted(request), study)
    upload = VariablesFileForm(request.POST, request.FILES) if uploading else VariablesFileForm()
    unconfirmed = study.variables.filter(normal_confirmed=False).order_by("pk")
    normals = NormalStatesForm(request.POST if confirming else None, unconfirmed)
    form = normals if confirming else upload if uploading else typed
    if form.is_valid():
        with problems_shown_on(form):
            if confirming:
                definitions.confirm_normal_states(
                    study=study, normals=normals.normals(), by=request.user
                )
            else:
                count = _upload(request, upload) if uploading else _add(request, typed)
                messages.success(request, _("Variables added: %(count)s.") % {"count": count})
            return redirect("variables:list", study.pk)
    context = {"typed": typed, "upload": upload, "normals": normals, "groups": _groups(study)}
    context["categories"] = study.category_list
    return render(request, "variables/list.html", context, status=400 if form.errors else 200)


@team_view(Can.VIEW, to_post=Can.EDIT, locks=True)
def categories(request: TeamRequest, study: Study) -> HttpResponse:
    version, problems = digest(repr(study.category_list)), list[str]()
    formset = CategoryFormSet(posted(request), initial=[*map(asdict, study.category_list)])
    if formset.is_bound and request.POST.get("version") != version:
        formset = CategoryFormSet(initial=formset.initial)
        problems = [
            _("Someone has changed the categories since you opened the page. These are theirs.")
        ]
    if formset.is_valid():
        typed = [_category(form.cleaned_data) for form in formset.ordered_forms]
        try:
            if not typed:
                raise InputError(_("Keep at least one category."))
            change_categories(study=study, categories=typed, by=request.user)
        except InputError as error:
            problems += error.problems
        else:
            messages.success(request, _("The categories are saved."))
            return redirect("variables:categories", study.pk)
    context = {"formset": formset, "version": version, "problems": problems}
    context |= {"lists": lists_of(study), "why_fixed": why_fixed(study)}
    status = 400 if request.method == "POST" else 200
    return render(request, "variables/categories.html", context, status=status)


def _category(typed: dict[str, str]) -> StudyCategory:
    texts = {name: " ".join(typed[name].split()) for name in ("name", "definition", "example")}
    return StudyCategory(key=typed["key"], role=Role(typed["role"]), **texts)


def _add(request: TeamRequest, form: TypedForm) -> int:
    found = form.variables()
    definitions.add_variables(
        study=request.study, variables=list(found.values()), places=found, by=request.user
    )
    return len(found)


def _upload(request: TeamRequest, form: VariablesFileForm) -> int:
    file = form.cleaned_data["file"]
    source = (file.name, read_limited(file.name, file))
    return len(
        definitions.upload_variables(
            study=request.study, source=source, by=request.user, asks_normal=True
        )
    )


def _groups(study: Study) -> list[tuple[str, list]]:
    results = results_of(study)
    forward = {row: category.key for row, category in going_forward(study, results) if row.pk}
    groups = [
        (
            f"{_('Going forward')}: {words.title_in_a_sentence}",
            [r for r in forward if forward[r] == each],
        )
        for each, words in lists_of(study).items()
    ]
    rest = [result.variable for result in results if result.variable not in forward]
    groups.append((_("Not going forward") if forward else _("Listed"), rest))
    return [(title, sorted(rows, key=lambda r: name_key(r.name))) for title, rows in groups if rows]


@team_view(Can.EDIT, locks=True)
@asks_first
def change(request: TeamRequest, study: Study, variable_id: int) -> HttpResponse:
    variable = get_object_or_404(study.variables, pk=variable_id)
    form = VariableForm(posted(request), variable)
    if form.is_valid():
        with problems_shown_on(form):
            definitions.change_once_agreed(
                variable=variable,
                set_aside="set_aside" in request.POST,
                reworded="reworded" in request.POST,
                asks_normal=True,
                by=request.user,
                **form.changes(),
            )
            place = f"v{variable.pk}" if variable.normal_confirmed else "normals"
            return redirect(f"{reverse('variables:list', args=[study.pk])}#{place}")
    context = {"form": form, "variable": variable, "is_used": definitions.is_used(variable)}
    context["rewordings"] = variable.rewordings.select_related("user")
    return render(request, "variables/change.html", context, status=400 if form.errors else 200)


@team_view(Can.EDIT)
@require_POST
def remove(request: TeamRequest, study: Study, variable_id: int) -> HttpResponse:
    variable = get_object_or_404(study.variables, pk=variable_id)
    definitions.remove_variable(variable=variable, by=request.user)
    messages.success(request, _("Removed %(name)s.") % {"name": variable.name})
    return redirect("variables:list", study.pk)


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
        decisions.confirm_variables(study=study, by=request.user)
        messages.success(request, _("The variables that go forward are confirmed."))
        return redirect(study)
    found, rounds = results_of(study), summarised_rounds(study)
    forward, outcome = going_forward(study, found), current_outcome(study, STAGE)
    rows = sorted(study.variables.select_related("merged_into"), key=lambda r: name_key(r.name))
    context = {each.value: [row for row in rows if row.standing == each] for each in Standing} | {
        "groups": by_status(found),
        "round": rounds[-1] if rounds else None,
        "method": rounds[-1].method if rounds else study.method,
        "forward": len(forward),
        "undecided": sum(result.is_open and not result.override for result in found),
        "can_skip": not rounds and any(r.variable.guess and not r.override for r in found),
        "outcome": outcome,
        "is_confirmed": outcome and outcome.data == outcome_data(forward),
    }
    return render(request, "variables/decide.html", context)


@team_view(Can.EDIT)
@require_POST
@asks_first
def tidy(request: TeamRequest, study: Study) -> HttpResponse:
    action, by = request.POST.get("action"), request.user
    if action == "skip":
        decisions.use_own_categories(study=study, reason=request.POST.get("reason", ""), by=by)
    elif action in ("accept", "decline"):
        decisions.decide_suggestion(variable=_chosen(request), accept=action == "accept", by=by)
    elif action == "merge":
        duplicate, into = _chosen(request), _chosen(request, "into")
        with keeping_answers(study, unless="set_aside" in request.POST):
            decisions.merge_variables(duplicate=duplicate, into=into, by=by)
    elif action == "unmerge":
        decisions.undo_merge(duplicate=_chosen(request), by=by)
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
    form = OverrideForm(posted(request), study)
    if form.is_valid():
        with problems_shown_on(form):
            decisions.overrule_variable(variable=variable, by=request.user, **form.cleaned_data)
            return redirect(f"{reverse('variables:decide', args=[study.pk])}#v{variable.pk}")
    [result] = (each for each in results_of(study) if each.variable == variable)
    context = {"form": form, "result": result}
    return render(request, "variables/overrule.html", context, status=400 if form.errors else 200)
