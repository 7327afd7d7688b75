"""A study's datasets, and what has been found from each."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.patients.actions.analyses import kinds, result_url
from validation.patients.actions.datasets import delete_dataset


@team_view(Can.VIEW)
def datasets(request: TeamRequest, study: Study) -> HttpResponse:
    context = {"datasets": study.datasets.defer("packed"), "mappings": study.mappings.all()}
    return render(request, "validation/patients/datasets.html", context)


@team_view(Can.VIEW)
def dataset(request: TeamRequest, study: Study, dataset_id: int) -> HttpResponse:
    found = get_object_or_404(study.datasets.defer("packed"), pk=dataset_id)
    rows = found.analyses.order_by("-pk").values(
        "pk", "kind", "created_at", "version__number", "job__state"
    )
    listed = [(kind, [r for r in rows if r["kind"] == key]) for key, kind in kinds().items()]
    return render(request, "validation/patients/dataset.html", {"dataset": found, "kinds": listed})


@team_view(Can.EDIT)
def delete(request: TeamRequest, study: Study, dataset_id: int) -> HttpResponse:
    found = get_object_or_404(study.datasets.defer("packed"), pk=dataset_id)
    if request.method != "POST":
        return render(request, "validation/patients/delete.html", {"dataset": found})
    delete_dataset(dataset=found, by=request.user)
    messages.success(request, _("The dataset and its analyses are deleted."))
    return redirect("validation:datasets", study.pk)


@team_view(Can.VIEW)
def analysis(request: TeamRequest, study: Study, analysis_id: int) -> HttpResponse:
    row = get_object_or_404(study.analyses, pk=analysis_id)
    return redirect((row.job or row.dataset) if row.result is None else result_url(row))
