"""The team's page for one link: its votes, the panel's comments and the team's grounds."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.forms import posted
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from structure.maths.graph import Link
from structure.proposing import explain_links
from structure.queries.reasons import reasons_for_links
from variables.handover import GroundsForm
from variables.maths.grounds import Grounds


@team_view(Can.VIEW, to_post=Can.EDIT, locks=True)
def reasons(request: TeamRequest, study: Study, cause_id: int, effect_id: int) -> HttpResponse:
    if cause_id == effect_id:
        raise Http404
    ends = [get_object_or_404(study.variables, pk=pk) for pk in (cause_id, effect_id)]
    rows = {row.name: row for row in ends}
    link = Link(*rows)
    found = reasons_for_links(study, rows, [link])[link]
    form = GroundsForm(posted(request), initial=found.grounds._asdict())
    if form.is_valid():
        explain_links(study=study, links={link: Grounds(**form.cleaned_data)}, by=request.user)
        messages.success(request, _("The reasons are saved."))
        return redirect("structure:reasons", study.pk, cause_id, effect_id)
    context = {"label": " → ".join(link), "reasons": found, "form": form}
    return render(request, "structure/reasons.html", context, status=400 if form.errors else 200)
