"""Starting and reading an accuracy analysis, and predictive values for any published test."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from elicitation.documents.blocks import Block
from elicitation.forms import posted
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.accuracy.actions import KIND
from validation.accuracy.forms import AccuracyForm
from validation.accuracy.queries.sections import accuracy_blocks, base_rate_blocks
from validation.patients.actions import require_network, start_analysis

SETTINGS = {"sample": _("The test's study"), "population": _("Population"), "clinic": _("Clinic")}


class CalculatorForm(forms.Form):
    sensitivity = forms.FloatField(label=_("Sensitivity (%)"), min_value=0, max_value=100)
    specificity = forms.FloatField(label=_("Specificity (%)"), min_value=0, max_value=100)
    sample = forms.FloatField(label=_("Prevalence in its study (%)"), min_value=0, max_value=100)
    population = forms.FloatField(label=_("In the population (%)"), min_value=0, max_value=100)
    clinic = forms.FloatField(label=_("In your setting (%)"), min_value=0, max_value=100)


@team_view(Can.VIEW)
def calculator(request: TeamRequest, study: Study) -> HttpResponse:
    form, blocks = CalculatorForm(request.GET or None), list[Block]()
    if form.is_valid():
        typed = {name: value / 100 for name, value in form.cleaned_data.items()}
        settings = {str(label): typed[name] for name, label in SETTINGS.items()}
        blocks += base_rate_blocks(typed["sensitivity"], typed["specificity"], settings)
    return render(request, "validation/accuracy/calculator.html", {"form": form, "blocks": blocks})


@team_view(Can.EDIT)
def start(request: TeamRequest, study: Study, dataset_id: int) -> HttpResponse:
    dataset = get_object_or_404(study.datasets.defer("packed"), pk=dataset_id)
    form = AccuracyForm(posted(request), dataset, require_network(study))
    if not form.is_valid():
        return render(request, "validation/accuracy/start.html", {"form": form, "dataset": dataset})
    version, options = form.cleaned_data["version"], form.options()
    return redirect(
        start_analysis(
            dataset=dataset, kind=KIND, options=options, by=request.user, version=version
        )
    )


@team_view(Can.VIEW)
def result(request: TeamRequest, study: Study, analysis_id: int) -> HttpResponse:
    rows = study.analyses.select_related("dataset", "version").defer("dataset__packed")
    row = get_object_or_404(rows, pk=analysis_id)
    if row.kind != KIND or row.result is None:
        return redirect(row)
    context = {"analysis": row, "blocks": accuracy_blocks(row.result, Vocabulary.of(study))}
    return render(request, "validation/accuracy/result.html", context)
