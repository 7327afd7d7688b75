"""The team's list of variables, and each one's definition."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.maths.names import name_key
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions.setting_aside import asks_first
from variables.actions import defining
from variables.forms import NormalStatesForm, TypedForm, UploadForm, VariableForm
from variables.queries.outcome import going_forward
from variables.queries.results import results_of
from variables.wording import LISTS


@team_view(Can.VIEW, to_post=Can.EDIT)
def variable_list(request: TeamRequest, study: Study) -> HttpResponse:
    uploading, confirming = "upload" in request.POST, "normals" in request.POST
    typed = TypedForm(None if uploading or confirming else posted(request))
    upload = UploadForm(request.POST, request.FILES) if uploading else UploadForm()
    unconfirmed = study.variables.filter(normal_confirmed=False).order_by("pk")
    normals = NormalStatesForm(request.POST if confirming else None, unconfirmed)
    form = normals if confirming else upload if uploading else typed
    if form.is_valid():
        with problems_shown_on(form):
            if confirming:
                defining.confirm_normal_states(
                    study=study, normals=normals.normals(), by=request.user
                )
            else:
                count = _upload(request, upload) if uploading else _add(request, typed)
                messages.success(request, _("Variables added: %(count)s.") % {"count": count})
            return redirect("variables:list", study.pk)
    context = {"typed": typed, "upload": upload, "normals": normals, "groups": _groups(study)}
    return render(request, "variables/list.html", context, status=400 if form.errors else 200)


def _add(request: TeamRequest, form: TypedForm) -> int:
    found = form.variables()
    defining.add_variables(
        study=request.study, variables=list(found.values()), places=found, by=request.user
    )
    return len(found)


def _upload(request: TeamRequest, form: UploadForm) -> int:
    file = form.cleaned_data["file"]
    source = (file.name, read_limited(file.name, file))
    return len(
        defining.upload_variables(
            study=request.study, source=source, by=request.user, asks_normal=True
        )
    )


def _groups(study: Study) -> list[tuple[str, list]]:
    results = results_of(study)
    forward = {row: category for row, category in going_forward(study, results) if row.pk}
    groups = [
        (f"{_('Going forward')}: {words.title.lower()}", [r for r in forward if forward[r] == each])
        for each, words in LISTS.items()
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
            defining.change_once_agreed(
                variable=variable,
                set_aside="set_aside" in request.POST,
                reworded="reworded" in request.POST,
                asks_normal=True,
                by=request.user,
                **form.changes(),
            )
            place = f"v{variable.pk}" if variable.normal_confirmed else "normals"
            return redirect(f"{reverse('variables:list', args=[study.pk])}#{place}")
    context = {"form": form, "variable": variable, "is_used": defining.is_used(variable)}
    context["rewordings"] = variable.rewordings.select_related("user")
    return render(request, "variables/change.html", context, status=400 if form.errors else 200)


@team_view(Can.EDIT)
@require_POST
def remove(request: TeamRequest, study: Study, variable_id: int) -> HttpResponse:
    variable = get_object_or_404(study.variables, pk=variable_id)
    defining.remove_variable(variable=variable, by=request.user)
    messages.success(request, _("Removed %(name)s.") % {"name": variable.name})
    return redirect("variables:list", study.pk)
