"""The pages that bring in a network or a table of likelihoods, and put it to use."""

from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.actions.importing import adopt_structure, confirm_roles, propose_structure
from bnbuild.actions.versions import store_network
from bnbuild.files.drafts import listed
from bnbuild.files.formats import GZIP, READERS, read_network
from bnbuild.files.likelihoods import TEMPLATE, Unit, read_likelihoods
from bnbuild.forms import RolesForm
from bnbuild.maths.network import Node
from bnbuild.models import NetworkVersion, current_network
from elicitation.downloads import spreadsheet
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view


def _start_from(
    request: TeamRequest, version: NetworkVersion, nodes: Sequence[Node]
) -> HttpResponse:
    """The button that was pressed says whether the panel is asked about the links."""
    if "ask_panel" in request.POST:
        propose_structure(version=version, nodes=nodes, by=request.user)
        text = _("The variables are confirmed. Stage 2 asks the panel about the network's links.")
        messages.success(request, text)
        return redirect(version.study)
    left_out = adopt_structure(version=version, nodes=nodes, by=request.user)
    messages.success(request, _("The variables and the structure are confirmed."))
    if left_out:
        text = _("Stage 3 leaves out variables that have no link: %(names)s.")
        messages.warning(request, text % {"names": listed(left_out)})
    return redirect(version.study)


@team_view(Can.VIEW, to_post=Can.EDIT)
def use_structure(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    form = RolesForm(version, posted(request))
    if form.is_valid():
        with problems_shown_on(form):
            return _start_from(request, version, form.nodes())
    context = {"form": form, "version": version, "has_variables": study.variables.exists()}
    return render(request, "bnbuild/use_structure.html", context)


class NetworkForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Network file"),
        widget=forms.FileInput(attrs={"accept": ",".join([*READERS, GZIP])}),
    )


@team_view(Can.VIEW, to_post=Can.EDIT)
def import_network(request: TeamRequest, study: Study) -> HttpResponse:
    form = NetworkForm(posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            file = form.cleaned_data["file"]
            version = store_network(
                study=study,
                network=read_network((file.name, read_limited(file.name, file))),
                origin=NetworkVersion.Origin.IMPORTED,
                by=request.user,
                source=file.name,
            )
            messages.success(request, _("The file is now the study's current network."))
            if version.network.has_roles:
                return redirect(version)
            return redirect("bnbuild:roles", study.pk, version.number)
    return render(request, "bnbuild/import.html", {"form": form, "current": current_network(study)})


@team_view(Can.VIEW, to_post=Can.EDIT)
def roles(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    form = RolesForm(version, posted(request))
    if form.is_valid():
        with problems_shown_on(form), transaction.atomic():
            confirmed = confirm_roles(version=version, nodes=form.nodes(), by=request.user)
            if {"as_structure", "ask_panel"} & request.POST.keys():
                return _start_from(request, confirmed, confirmed.network.nodes)
            messages.success(request, _("The roles and normal states are confirmed."))
            return redirect(confirmed)
    context = {
        "form": form,
        "version": version,
        "current": current_network(study),
        "can_start": bool(version.network.links) and not study.variables.exists(),
        "is_built": version.elicited.origin == NetworkVersion.Origin.BUILT,
    }
    return render(request, "bnbuild/roles.html", context)


class TableForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Table, as CSV or XLSX"),
        widget=forms.FileInput(attrs={"accept": ".csv,.xlsx"}),
    )
    unit = forms.ChoiceField(
        label=gettext_lazy("The findings' figures are"),
        widget=forms.RadioSelect,
        choices=[
            (Unit.COUNTS.value, gettext_lazy("Counts of patients")),
            (Unit.PERCENTAGES.value, gettext_lazy("Percentages, from 0 to 100")),
            (Unit.PROPORTIONS.value, gettext_lazy("Proportions, from 0 to 1")),
        ],
    )


@team_view(Can.VIEW, to_post=Can.EDIT)
def upload_table(request: TeamRequest, study: Study) -> HttpResponse:
    form = TableForm(posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            file, unit = form.cleaned_data["file"], Unit(form.cleaned_data["unit"])
            network, uncertainty = read_likelihoods(
                (file.name, read_limited(file.name, file)), unit
            )
            version = store_network(
                study=study,
                network=network,
                origin=NetworkVersion.Origin.IMPORTED,
                by=request.user,
                uncertainty=uncertainty,
                source=file.name,
            )
            messages.success(request, _("The table is now the study's current network."))
            return redirect(version)
    return render(request, "bnbuild/upload.html", {"form": form, "current": current_network(study)})


@team_view(Can.VIEW)
def table_template(request: TeamRequest, study: Study) -> FileResponse:
    return spreadsheet("likelihoods.csv", TEMPLATE)
