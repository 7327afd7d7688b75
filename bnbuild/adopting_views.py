"""The page that makes a network version the study's structure."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from bnbuild.adopting import adopt_structure
from bnbuild.files.drafts import listed
from bnbuild.maths.network import Node
from bnbuild.role_forms import RolesForm
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.studies.access import Can, TeamRequest, team_view
from variables.maths.definitions import Category, Definition, Kind


def _definition(node: Node) -> Definition:
    return Definition(
        name=node.name,
        category=Category(node.category),
        kind=Kind.BINARY if len(node.states) == 2 else Kind.LABELLED,
        states=node.states,
        normal=node.normal,
        serious=node.serious,
    )


@team_view(Can.VIEW, to_post=Can.EDIT)
def use_structure(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    form = RolesForm(version, posted(request))
    if form.is_valid():
        with problems_shown_on(form):
            definitions = [_definition(node) for node in form.nodes()]
            left = adopt_structure(version=version, definitions=definitions, by=request.user)
            messages.success(request, _("The variables and the structure are confirmed."))
            if left:
                text = _("Stage 3 leaves out variables that have no link: %(names)s.")
                messages.warning(request, text % {"names": listed(left)})
            return redirect(study)
    context = {"form": form, "version": version, "has_variables": study.variables.exists()}
    return render(request, "bnbuild/use_structure.html", context)
