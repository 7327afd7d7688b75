from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from elicitation.downloads import attachment
from elicitation.exchange.transfer.export import export_study
from elicitation.exchange.transfer.importing import copy_study, import_study
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view

OPTIONS = ("structure", "scenarios", "statements")


class CopyForm(forms.Form):
    title = forms.CharField(label=_("Title of the new study"), max_length=200)
    structure = forms.BooleanField(label=_("Copy the confirmed structure"), required=False)
    scenarios = forms.BooleanField(label=_("Copy the scenarios and expectations"), required=False)
    statements = forms.BooleanField(label=_("Copy the statements"), required=False)


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Study folder, as a .zip file"),
        widget=forms.FileInput({"accept": ".zip"}),
        help_text=_("An export from Delphinet, or tables that you typed, such as variables.csv."),
    )


@team_view(Can.EDIT)
def export_page(request: TeamRequest, study: Study) -> HttpResponse:
    form = CopyForm(posted(request))
    if form.is_valid():
        title, options = form.cleaned_data["title"], [o for o in OPTIONS if form.cleaned_data[o]]
        copy = copy_study(source=study, title=title, options=options, by=request.user)
        messages.success(
            request, _("Copied. Check the settings and consent text before you invite.")
        )
        return redirect(copy)
    return render(request, "elicitation/transfer/export.html", {"form": form})


@team_view(Can.EDIT)
def download(request: TeamRequest, study: Study) -> FileResponse:
    name = f"{slugify(study.title) or 'study'}.zip"
    return attachment(name, export_study(study=study, by=request.user))


@login_required
def import_page(request: TeamRequest) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            file = form.cleaned_data["file"]
            study = import_study(source=(file.name, read_limited(file.name, file)), by=request.user)
            messages.success(request, _("Imported. Invite a panel if you want further rounds."))
            return redirect(study)
    return render(request, "elicitation/transfer/import.html", {"form": form})
