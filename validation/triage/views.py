from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.models import BaselineRun
from validation.triage.actions import delete_run, start_run
from validation.triage.forms import RunForm

FEW_HELD_OUT = 10


@team_view(Can.VIEW)
def results(request: TeamRequest, study: Study) -> HttpResponse:
    runs = list(study.baseline_runs.select_related("job").reverse())
    run = _asked_for(request, runs) or next(iter(runs), None)
    context: dict[str, Any] = {"runs": runs, "run": run}
    if run and (result := run.result):
        context |= {
            "result": result,
            "rows": _rows(result),
            "is_small": result["held_out"] < FEW_HELD_OUT * len(result["classes"]),
        }
    return render(request, "validation/baselines/results.html", context)


@team_view(Can.EDIT)
def start(request: TeamRequest, study: Study) -> HttpResponse:
    form = RunForm(study, posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            file = form.cleaned_data["file"]
            chosen = form.cleaned_data
            chosen["file"] = file.name, read_limited(file.name, file)
            return redirect(start_run(study=study, by=request.user, **chosen))
    return render(request, "validation/baselines/start.html", {"form": form})


@team_view(Can.EDIT)
def delete(request: TeamRequest, study: Study) -> HttpResponse:
    if run := _asked_for(request, list(study.baseline_runs.defer("result"))):
        if request.method != "POST":
            return render(request, "validation/baselines/delete.html", {"run": run})
        delete_run(run=run, by=request.user)
    return redirect("validation:baselines", study.pk)


def _asked_for(request: TeamRequest, runs: list[BaselineRun]) -> BaselineRun | None:
    run = {str(run.pk): run for run in runs}.get(request.GET.get("run", ""))
    if run is None and "run" in request.GET:
        raise Http404
    return run


def _rows(result: dict[str, Any]) -> list[dict[str, Any]]:
    titles = {
        "knn": _("Nearest neighbours (kNN)"),
        "svm": _("Support vector machine (SVM)"),
        "mlp": _("Neural network (MLP)"),
    }
    rows = []
    for model, title in titles.items():
        rows.append(result.get("without_letters", result)["models"][model] | {"title": title})
        if gains := result.get("gain_from_letters"):
            title = _("%(model)s with letters") % {"model": title}
            rows.append(result["models"][model] | {"title": title, "gain": gains[model]})
    if network := result.get("network"):
        rows.append(network | {"title": _("The study’s network, version %(version)s") % network})
    return [
        row | {"lines": [*zip(result["classes"], row["confusion_matrix"], strict=True)]}
        for row in rows
    ]
