from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.forms import posted, problems_shown_on
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.evidence import actions
from validation.evidence.exchange import blocks, with_rows
from validation.evidence.forms import RevisionForm, UpdateForm
from validation.evidence.queries import links as link_results
from validation.evidence.queries import strength as strength_results
from validation.evidence.queries.update import changes_by, variables_to_update
from validation.models import Analysis
from validation.patients.actions import kinds, require_network, start_analysis


@team_view(Can.EDIT)
def start(request: TeamRequest, study: Study, dataset_id: int, kind: str) -> HttpResponse:
    dataset = get_object_or_404(study.datasets.defer("packed"), pk=dataset_id)
    version = require_network(study)
    form = (UpdateForm if kind == "update" else forms.Form)(posted(request))
    if form.is_valid():
        with problems_shown_on(form):
            if kind == "update":
                variables_to_update(version, dataset)
            return redirect(
                start_analysis(
                    dataset=dataset, kind=kind, options=form.cleaned_data, by=request.user
                )
            )
    context = {"dataset": dataset, "version": version, "kind": kinds()[kind], "form": form}
    return render(request, "validation/evidence/start.html", context)


@team_view(Can.VIEW, to_post=Can.EDIT)
def links(request: TeamRequest, study: Study, analysis_id: int) -> HttpResponse:
    row = _finished(study, analysis_id, "links")
    current = require_network(study)
    form = RevisionForm(posted(request), actions.revisions(row, current.network))
    if form.is_valid():
        add, cause, effect = form.offered[form.cleaned_data["revision"]]
        reason = form.cleaned_data["reason"]
        with problems_shown_on(form):
            made = actions.accept_revision(
                analysis=row, add=add, cause=cause, effect=effect, reason=reason, by=request.user
            )
            messages.success(request, _("The revision is in version %d.") % made.number)
            return redirect(request.path)
    words = Vocabulary.of(study)
    summary, drawing = link_results.overview(row.version.arranged, row.result, words)
    return _page(
        request,
        row,
        summary=summary,
        drawing=drawing,
        parts=with_rows(link_results.details(row.result, words)),
        form=form,
        is_open=row.version in current.lineage,
        accepted=changes_by(current, row.dataset),
    )


@team_view(Can.VIEW)
def strength(request: TeamRequest, study: Study, analysis_id: int) -> HttpResponse:
    row = _finished(study, analysis_id, "strength")
    network, name = row.version.network, request.GET.get("variable", "")
    if name not in network.names:
        return _page(request, row, parts=with_rows(blocks(row)))
    labels = strength_results.row_labels(network, name)
    places = {str(place): place for place in range(len(labels))}
    first = places.get(request.GET.get("first", ""), len(labels) - 1)
    second = places.get(request.GET.get("second", ""), 0)
    gap = (
        []
        if first == second
        else [strength_results.comparison(network, name, row.result, first, second)]
    )
    parts = [strength_results.table(network, name, row.result, Vocabulary.of(study))]
    return _page(
        request, row, name=name, labels=labels, first=first, second=second, gap=gap, parts=parts
    )


@team_view(Can.VIEW, to_post=Can.EDIT)
def update(request: TeamRequest, study: Study, analysis_id: int) -> HttpResponse:
    row = _finished(study, analysis_id, "update")
    if request.method == "POST":
        return redirect(actions.accept_update(analysis=row, by=request.user))
    return _page(request, row, parts=with_rows(blocks(row)), current=require_network(study))


def _finished(study: Study, analysis_id: int, kind: str) -> Analysis:
    rows = study.analyses.select_related("dataset", "version").defer("dataset__packed")
    return get_object_or_404(rows, pk=analysis_id, kind=kind, result__isnull=False)


def _page(request: TeamRequest, row: Analysis, **context: Any) -> HttpResponse:
    context |= {"analysis": row, "kind": kinds()[row.kind]}
    return render(request, f"validation/evidence/{row.kind}.html", context)
