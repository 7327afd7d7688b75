"""The team's page for choosing the grids, and proposing links to the panel."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.forms import problems_shown_on
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from structure import proposing
from structure.asking_forms import GridsForm, ProposeForm
from structure.queries.asking import proposed_by_team
from structure.queries.cells import PROPOSERS, cells_in
from structure.queries.proposal import proposal_for


@team_view(Can.VIEW, to_post=Can.EDIT)
def asking(request: TeamRequest, study: Study) -> HttpResponse:
    proposal, sent = proposal_for(study), request.POST
    grids = GridsForm(sent if "choose" in sent else None, study, proposal.context)
    links = ProposeForm(sent, request.FILES) if "propose" in sent else ProposeForm()
    if grids.is_valid():
        with problems_shown_on(grids):
            proposing.choose_grids(study=study, grids=grids.cleaned_data["grids"], by=request.user)
            messages.success(request, _("The grids are chosen."))
            return redirect("structure:asking", study.pk)
    if links.is_valid():
        with problems_shown_on(links):
            count = proposing.propose_table(study=study, table=links.table(), by=request.user)
            messages.success(request, _("Links proposed: %(count)s.") % {"count": count})
            return redirect("structure:asking", study.pk)
    if "withdraw" in sent:
        if (link := proposal.link_keyed(sent["withdraw"])) is None:
            raise InputError(_("The variables have changed. Start again."))
        proposing.withdraw_link(study=study, link=link, by=request.user)
        messages.success(request, _("The link is withdrawn."))
        return redirect("structure:asking", study.pk)
    free = proposed_by_team(study).keys() - proposing.links_asked(study)
    rows = [
        {
            "listed": grid.listed[cell.key],
            "proposer": PROPOSERS[grid.listed[cell.key].proposer],
            "label": cell.label,
            "withdrawable": cell.link in free,
        }
        for grid in proposal.grids
        if grid.listed
        for cell in cells_in([grid])
    ]
    context = {"proposal": proposal, "grids": grids, "links": links, "rows": rows}
    status = 400 if grids.errors or links.errors else 200
    return render(request, "structure/asking.html", context, status=status)
