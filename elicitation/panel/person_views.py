"""The team's page about one person, and its buttons."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from elicitation.forms import posted, problems_shown_on
from elicitation.mail.setup import obstacle
from elicitation.models import Panellist, Study
from elicitation.models.panellist import named_people
from elicitation.panel import addresses, applying, invitations, leaving, links
from elicitation.panel.forms import DetailsForm
from elicitation.panel.team_views import deliver
from elicitation.studies.access import Can, TeamRequest, team_view

ACTIONS = {
    "mail": (addresses.mail_link, gettext_lazy("A link is on its way.")),
    "revoke": (links.revoke_links, gettext_lazy("Their links no longer work.")),
    "uninvite": (invitations.uninvite, gettext_lazy("They are off the list.")),
    "stop": (leaving.stop, gettext_lazy("They have stopped taking part.")),
    "erase": (leaving.erase, gettext_lazy("They have been erased.")),
}


def _person(study: Study, panellist_id: int) -> Panellist:
    return get_object_or_404(named_people(study), pk=panellist_id)


@team_view(Can.EDIT, locks=True)
def person(request: TeamRequest, study: Study, panellist_id: int) -> HttpResponse:
    panellist = _person(study, panellist_id)
    form = DetailsForm(posted(request), initial={"name": panellist.name, "email": panellist.email})
    if form.is_valid():
        with problems_shown_on(form):
            addresses.change_details(panellist=panellist, by=request.user, **form.cleaned_data)
            messages.success(request, gettext("Their details are saved."))
            return redirect("person", study.pk, panellist.pk)
    context = {
        "person": panellist,
        "form": form,
        "can_mail": panellist.email and panellist.standing == "active" and not obstacle(),
        "consents": panellist.consents.select_related("text").order_by("pk"),
    }
    return render(request, "elicitation/person.html", context)


@team_view(Can.EDIT)
@require_POST
def act(request: TeamRequest, study: Study, panellist_id: int) -> HttpResponse:
    panellist, action = _person(study, panellist_id), request.POST.get("action", "")
    if action == "print":
        return deliver(request, [panellist], by_email=False)
    if action == "approve":
        with transaction.atomic():
            applying.approve(panellist=panellist, by=request.user)
            return deliver(request, [panellist], by_email=not obstacle())
    if action not in ACTIONS:
        raise Http404
    do, done = ACTIONS[action]
    do(panellist=panellist, by=request.user)
    messages.success(request, done)
    return redirect("panel", study.pk)
