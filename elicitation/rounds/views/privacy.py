"""The owners' page for the retention date and for sealing."""

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from elicitation.audit import record
from elicitation.downloads import spreadsheet
from elicitation.files.output import csv_text
from elicitation.forms import MergesEdits, problems_shown_on
from elicitation.models import Consent, Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.people.privacy.sealing import seal
from elicitation.rounds.actions.retention import erase_now, set_retention_date


class RetentionForm(MergesEdits, forms.Form):
    day = forms.DateField(
        label=gettext_lazy("Keep names and datasets until"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )


class SealForm(forms.Form):
    saved = forms.BooleanField(
        label=gettext_lazy("I have saved the consent register, or do not need it")
    )
    final = forms.BooleanField(
        label=gettext_lazy("The panel has finished. I know that sealing cannot be undone")
    )


@team_view(Can.OWN, locks=True)
def privacy(request: TeamRequest, study: Study) -> HttpResponse:
    action = request.POST.get("action")
    if action == "erase":
        erase_now(study=study, by=request.user)
        messages.success(request, gettext("The study is sealed, and its datasets deleted."))
        return redirect(study)
    retention = RetentionForm(
        request.POST if action == "retain" else None, initial={"day": study.keep_until}
    )
    sealing = SealForm(request.POST if action == "seal" else None)
    if retention.is_valid():
        with problems_shown_on(retention):
            set_retention_date(study=study, **retention.cleaned_data, by=request.user)
            messages.success(request, gettext("The retention date is saved."))
            return redirect("privacy", study.pk)
    if sealing.is_valid():
        with problems_shown_on(sealing):
            seal(study=study, by=request.user)
            messages.success(request, gettext("The study is sealed."))
            return redirect(study)
    context = {"retention": retention, "sealing": sealing, "erased_at": study.erased_at}
    return render(request, "elicitation/privacy.html", context)


@team_view(Can.EDIT)
def consent_register(request: TeamRequest, study: Study) -> FileResponse:
    consents = Consent.objects.filter(panellist__study=study).select_related("panellist", "text")
    rows = [
        (
            *(getattr(consent.panellist, field) for field in ("name", "email", "role", "standing")),
            consent.text.version,
            timezone.localdate(consent.at),
            consent.on_paper,
        )
        for consent in consents.order_by("panellist__name", "text__version")
    ]
    record(study, request.user, "Downloaded the consent register")
    header = ["name", "email", "role", "standing", "version", "day", "on_paper"]
    return spreadsheet("consent-register.csv", csv_text(header, rows))
