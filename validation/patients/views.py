"""Uploading and mapping a file of patients, and what has been found from each dataset."""

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from elicitation.downloads import spreadsheet
from elicitation.errors import InputError
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.jobs import enqueue
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.files.mapping import mapping_text, read_mapped_cases, read_mapping
from validation.patients import spool
from validation.patients.actions import (
    delete_dataset,
    delete_mapping,
    kinds,
    network_to_read,
    result_url,
)
from validation.patients.forms import ColumnsForm, StatesForm, values_by_column


@team_view(Can.VIEW)
def datasets(request: TeamRequest, study: Study) -> HttpResponse:
    context = {
        "datasets": study.datasets.defer("packed"),
        "mappings": study.mappings.all(),
        "has_network": study.networks.exists(),
    }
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


class PatientFileForm(forms.Form):
    file = forms.FileField(label=_("File"))


class DatasetNameForm(forms.Form):
    name = forms.CharField(label=_("Name of the dataset"), max_length=200)


@team_view(Can.EDIT)
def upload(request: TeamRequest, study: Study) -> HttpResponse:
    network = network_to_read(study)
    form = PatientFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            file = form.cleaned_data["file"]
            content = read_limited(file.name, file)
            values_by_column((file.name, content), network)
            file_id = spool.put(study.pk, file.name, content)
            return redirect(
                reverse("validation:map_patients", args=[study.pk]) + f"?file={file_id}"
            )
    return render(request, "validation/patients/upload.html", {"form": form})


@team_view(Can.EDIT)
def map_patients(request: TeamRequest, study: Study) -> HttpResponse:
    if "delete_mapping" in request.POST:
        return _delete_mapping(request, study)
    network, file_id = network_to_read(study), request.GET.get("file", "")
    if not file_id:
        return redirect("validation:upload_patients", study.pk)
    source = spool.opened(spool.find(study.pk, file_id))
    values = values_by_column(source, network)
    saved, reused = [], None
    for mapping in study.mappings.reverse():
        try:
            rules = read_mapping((f"{mapping}.csv", mapping.text.encode()), network)
        except InputError:  # It was made for variables that the network no longer has.
            continue
        if all(rule.column in values for rule in rules):
            saved, reused = rules, mapping
            break
    columns = ColumnsForm(posted(request), list(values), network, saved)
    if not columns.is_valid():
        context = {"form": columns, "reused": reused}
        return render(request, "validation/patients/columns.html", context)
    data = request.POST if "name" in request.POST else None
    states, naming = (
        StatesForm(data, columns.chosen(), values, network, saved),
        DatasetNameForm(data),
    )
    if all([states.is_valid(), naming.is_valid()]):
        with problems_shown_on(naming):
            # Checked here, since the message quotes a patient's value and a job's would be stored.
            read_mapped_cases(source, network, states.rules())
            text = mapping_text(states.rules())
            row = study.mappings.create(name=naming.cleaned_data["name"], text=text)
            ids = {"mapping_id": row.pk, "user_id": request.user.pk}
            return redirect(enqueue(study, "read_patients", queue="heavy", file_id=file_id, **ids))
    shown = {"columns": columns, "states": states, "form": naming}
    return render(request, "validation/patients/states.html", shown)


def _delete_mapping(request: TeamRequest, study: Study) -> HttpResponse:
    for mapping in study.mappings.all():
        if str(mapping.pk) == request.POST["delete_mapping"]:
            delete_mapping(mapping=mapping, by=request.user)
            messages.success(request, _("The mapping is deleted."))
    return redirect("validation:datasets", study.pk)


@team_view(Can.VIEW)
def download_mapping(request: TeamRequest, study: Study, saved_mapping_id: int) -> FileResponse:
    text = get_object_or_404(study.mappings, pk=saved_mapping_id).text
    return spreadsheet("mapping.csv", text)
