"""The team's pages for expectations: checked on a version, as a sentence, and as a file."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from elicitation.downloads import spreadsheet
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.drivers.queries import Tracer
from validation.expectations import actions, queries
from validation.expectations.forms import ChangeForm, ExpectationForm, UploadForm
from validation.files.expectations import read_expectations, write_expectations


@team_view(Can.VIEW)
def expectations(request: TeamRequest, study: Study, number: int | None = None) -> HttpResponse:
    """On the current version, unless `number` names another. Those that are not met come first."""
    asked = None if number is None else get_object_or_404(study.networks, number=number)
    current = actions.network_to_check(study)
    version = asked or current
    checks, earlier = queries.checks_of(version), queries.earlier_checks(version)
    entries = [
        (row, each, [(other, own[row]) for other, own in earlier.items() if row in own])
        for row, each in sorted(checks.items(), key=lambda pair: pair[1].met)
    ]
    context = {
        "version": version,
        "is_current": version == current,
        "tally": queries.tally(checks),
        "earlier": [(other, queries.tally(own)) for other, own in earlier.items()],
        "entries": entries,
    }
    return render(request, "validation/expectations/list.html", context)


@team_view(Can.VIEW)
def trace(request: TeamRequest, study: Study, number: int, expectation_id: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    row = get_object_or_404(study.expectations, pk=expectation_id)
    check = queries.checks_of(version, row)[row]
    context: dict[str, Any] = {"version": version, "check": check}
    if check.failed:
        claim = check.claim
        found = Tracer(version).drivers(
            claim.findings, claim.variable, claim.state, too_low=check.is_too_low
        )
        context |= {"drivers": found, "can_send_back": any(driver.key for driver in found)}
    return render(request, "validation/expectations/trace.html", context)


def form_page(request: TeamRequest, form: ExpectationForm, **context: Any) -> HttpResponse:
    """Any view may show it, with the form opened on a case's findings."""
    return render(request, "validation/expectations/form.html", {"form": form, **context})


def _to_list(request: TeamRequest, study: Study, done: str) -> HttpResponse:
    messages.success(request, done)
    return redirect("validation:expectations", study.pk)


@team_view(Can.EDIT)
def add(request: TeamRequest, study: Study) -> HttpResponse:
    form = ExpectationForm(posted(request), actions.network_to_check(study), {})
    if form.is_valid():
        with problems_shown_on(form):
            actions.add_expectation(study=study, claim=form.claim(), by=request.user)
            return _to_list(request, study, _("The expectation is saved."))
    return form_page(request, form)


@team_view(Can.EDIT, locks=True)
def change(request: TeamRequest, study: Study, expectation_id: int) -> HttpResponse:
    row = get_object_or_404(study.expectations, pk=expectation_id)
    version = actions.network_to_check(study)
    claim, lost = queries.claim_in(row, version)
    form = ChangeForm(posted(request), version, claim)
    if form.is_valid():
        with problems_shown_on(form):
            actions.change_expectation(expectation=row, claim=form.claim(), by=request.user)
            return _to_list(request, study, _("The expectation is saved."))
    return form_page(request, form, expectation=row, lost=lost)


@team_view(Can.EDIT)
@require_POST
def remove(request: TeamRequest, study: Study, expectation_id: int) -> HttpResponse:
    row = get_object_or_404(study.expectations, pk=expectation_id)
    actions.remove_expectation(expectation=row, by=request.user)
    return _to_list(request, study, _("The expectation is removed."))


@team_view(Can.EDIT)
def upload(request: TeamRequest, study: Study) -> HttpResponse:
    version = actions.network_to_check(study)
    form = UploadForm(posted(request), request.FILES or None, label_suffix="")
    if form.is_valid():
        with problems_shown_on(form):
            file = form.cleaned_data["file"]
            claims = read_expectations((file.name, read_limited(file.name, file)), version.network)
            added = len(actions.add_expectations(study=study, claims=claims, by=request.user))
            if held := len(claims) - added:
                text = _("The study already had %(count)s of the file's expectations.")
                messages.info(request, text % {"count": held})
            text = ngettext("Added %(count)s expectation.", "Added %(count)s expectations.", added)
            return _to_list(request, study, text % {"count": added})
    return render(request, "validation/expectations/upload.html", {"form": form})


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study) -> FileResponse:
    claims = queries.usable_claims(actions.network_to_check(study))
    return spreadsheet(*write_expectations(claims).popitem())
