"""The team's pages about the panel, and two public ones that never reveal who is on it."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Max
from django.forms.models import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from elicitation.forms import posted, problems_shown_on
from elicitation.languages import use_language
from elicitation.models import Mail, Panellist, Study
from elicitation.models.panellist import by_name, named_people
from elicitation.people.mail import outbox
from elicitation.people.mail.outbox import links_are_local, obstacle
from elicitation.people.panel import consent, invitations, links
from elicitation.people.panel.consent import revise_text
from elicitation.people.panel.forms import (
    AddressForm,
    ApplyForm,
    ConsentTextForm,
    DetailsForm,
    InviteForm,
)
from elicitation.people.panel.invitations import set_open_link
from elicitation.people.panel.links import (
    change_details,
    issue_link,
    mail_link,
    qr_code,
    request_link,
    site_address,
)
from elicitation.people.permissions import Can, TeamRequest, team_view


@never_cache
def apply(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.filter(open_token=token).first()
    if study is None:
        return render(request, "elicitation/panel/link_refused.html", status=404)
    use_language(study.language)
    form = ApplyForm(posted(request), study)
    if form.is_valid():
        with problems_shown_on(form):
            invitations.apply(study=study, **form.cleaned_data)
    context = {"study": study, "form": form, "text": study.consent_texts.latest()}
    return render(request, "elicitation/panel/apply.html", context)


@never_cache
def lost_link(request: HttpRequest) -> HttpResponse:
    form, can_mail = AddressForm(posted(request)), not obstacle()
    if can_mail and form.is_valid():
        request_link(form.cleaned_data["email"])
    return render(request, "elicitation/panel/lost_link.html", {"form": form, "can_mail": can_mail})


@team_view(Can.RUN, to_post=Can.EDIT)
def panel(request: TeamRequest, study: Study) -> HttpResponse:
    if study.sealed_at:
        return redirect(study)
    form = InviteForm(posted(request), study)
    if obstacle():
        del form.fields["by_email"]
    if form.is_valid():
        with problems_shown_on(form), transaction.atomic():
            group = form.cleaned_data.get("group", "")
            invitees = invitations.read_invitees(form.cleaned_data["people"], study, group)
            role = form.cleaned_data["role"]
            invited = invitations.invite(study=study, invitees=invitees, role=role, by=request.user)
            return deliver(request, invited, by_email=form.cleaned_data.get("by_email", False))
    people = by_name(named_people(study).annotate(agreed=Max("consents__text__version")))
    token = study.open_token
    context = {
        "form": form,
        "applicants": [p for p in people if p.standing == Panellist.Standing.APPLIED],
        "panellists": [p for p in people if p.standing != Panellist.Standing.APPLIED],
        "version": study.consent_texts.latest().version,
        "obstacle": obstacle(),
        "is_local": links_are_local(),
        "stuck": outbox.unsent(study).exclude(problem="").count(),
        "open_url": token and site_address(request) + reverse("apply", args=[token]),
    }
    return render(request, "elicitation/panel.html", context)


def deliver(request: TeamRequest, people: list[Panellist], *, by_email: bool) -> HttpResponse:
    """Mail those who can be mailed, and show the team a link for each of the rest."""
    if by_email and (count := outbox.queue(request.study, people, Mail.Kind.INVITATION)):
        messages.success(request, _("Invitations on their way: %(count)s.") % {"count": count})
    links = []
    for person in people:
        if not (by_email and person.email):
            url = site_address(request) + issue_link(panellist=person, by=request.user)
            links.append((person, url, qr_code(url)))
    if not links:
        return redirect("panel", request.study.pk)
    context = {"links": links, "is_local": links_are_local()}
    return render(request, "elicitation/sign_in_links.html", context)


@team_view(Can.EDIT)
@require_POST
def open_link(request: TeamRequest, study: Study) -> HttpResponse:
    set_open_link(study=study, is_on="on" in request.POST, by=request.user)
    return redirect(reverse("panel", args=[study.pk], fragment="open-link"))


@team_view(Can.EDIT, locks=True)
def wording(request: TeamRequest, study: Study) -> HttpResponse:
    form = ConsentTextForm(posted(request), initial=model_to_dict(study.consent_texts.latest()))
    if form.is_valid():
        text = revise_text(study=study, by=request.user, **form.cleaned_data)
        messages.success(request, _("Version %(number)s is in use.") % {"number": text.version})
        return redirect("panel", study.pk)
    texts = study.consent_texts.annotate(agreed=Count("consents")).order_by("-version")
    context = {"form": form, "texts": texts, "anyone_agreed": any(t.agreed for t in texts)}
    return render(request, "elicitation/consent/wording.html", context)


ACTIONS = {
    "mail": (mail_link, gettext_lazy("A link is on its way.")),
    "revoke": (links.revoke_links, gettext_lazy("Their links no longer work.")),
    "uninvite": (invitations.uninvite, gettext_lazy("They are off the list.")),
    "stop": (consent.stop, gettext_lazy("They have stopped taking part.")),
    "erase": (consent.erase, gettext_lazy("They have been erased.")),
}


def _person(study: Study, panellist_id: int) -> Panellist:
    return get_object_or_404(named_people(study), pk=panellist_id)


@team_view(Can.EDIT, locks=True)
def person(request: TeamRequest, study: Study, panellist_id: int) -> HttpResponse:
    panellist = _person(study, panellist_id)
    form = DetailsForm(posted(request), initial={"name": panellist.name, "email": panellist.email})
    if form.is_valid():
        with problems_shown_on(form):
            change_details(panellist=panellist, by=request.user, **form.cleaned_data)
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
            invitations.approve(panellist=panellist, by=request.user)
            return deliver(request, [panellist], by_email=not obstacle())
    if action not in ACTIONS:
        raise Http404
    do, done = ACTIONS[action]
    do(panellist=panellist, by=request.user)
    messages.success(request, done)
    return redirect("panel", study.pk)
