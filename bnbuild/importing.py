"""The pages that import a network file, and confirm its variables' roles."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.files.formats import GZIP, READERS, read_network
from bnbuild.handover import current_network
from bnbuild.models import NetworkVersion
from bnbuild.role_forms import RolesForm
from bnbuild.roles import confirm_roles
from bnbuild.storing import store_network
from elicitation.files.sources import read_limited
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.studies.access import Can, TeamRequest, team_view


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
        with problems_shown_on(form):
            confirmed = confirm_roles(version=version, nodes=form.nodes(), by=request.user)
            messages.success(request, _("The roles and normal states are confirmed."))
            return redirect(confirmed)
    context = {
        "form": form,
        "version": version,
        "current": current_network(study),
        "is_built": version.elicited.origin == NetworkVersion.Origin.BUILT,
    }
    return render(request, "bnbuild/roles.html", context)
