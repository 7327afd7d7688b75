"""The team's pages for publishing."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from bnbuild.handover import current_network, why_version_stale
from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.panel.links import qr_code, site_address
from elicitation.people.permissions import Can, TeamRequest, team_view
from validation.decisions.actions import rule_for
from validation.models import ClinicLink, Publication
from validation.publishing import actions
from validation.publishing.card import contents_of, evidence_differs, evidence_for
from validation.publishing.changes import changes_between
from validation.publishing.forms import ClinicForm, PublishForm, conditions_of
from validation.publishing.public import as_file, shown
from validation.publishing.queries import newest_after, previous
from validation.publishing.stored import Contents


def link_in(study: Study, clinic_link_id: int) -> ClinicLink:
    return get_object_or_404(ClinicLink, publication__study=study, pk=clinic_link_id)


@team_view(Can.VIEW)
def publications(request: TeamRequest, study: Study) -> HttpResponse:
    cards = [(row, Contents.of(row).card) for row in study.publications.reverse()]
    context = {"publications": cards, "version": current_network(study)}
    return render(request, "validation/publishing/publications.html", context)


@team_view(Can.EDIT)
def publish(request: TeamRequest, study: Study) -> HttpResponse:
    if (version := current_network(study)) is None:
        raise InputError(_("There is no network to publish. Build or upload one first."))
    numbers = list(study.networks.reverse().values_list("number", flat=True))
    if chosen := request.GET.get("version"):
        if chosen not in map(str, numbers):
            raise Http404
        version = study.networks.get(number=chosen)
    form = PublishForm(posted(request), version)
    if form.is_valid():
        typed, clinics = form.cleaned_data, {str(f.number): f.clinic() for f in form.clinics}
        note = typed.pop("note", "")
        with problems_shown_on(form):
            if clinic := clinics.get(request.POST.get("preview", "")):
                return shown(actions.preview(version, contents_of(version, **typed), clinic))
            made = actions.publish(
                version=version, clinics=list(clinics.values()), note=note, by=request.user, **typed
            )
            messages.success(request, _("Version %d is published.") % version.number)
            return redirect(made)
    context = {
        "form": form,
        "version": version,
        "numbers": numbers,
        "stale": why_version_stale(version),
        "card": evidence_for(version),
    }
    return render(request, "validation/publishing/publish.html", context)


@team_view(Can.VIEW, to_post=Can.EDIT)
def publication(request: TeamRequest, study: Study, publication_id: int) -> HttpResponse:
    row: Publication = get_object_or_404(study.publications, pk=publication_id)
    links = list(row.links.all())
    conditions = conditions_of(row.version, [actions.Clinic(e.name, e.shares) for e in links])
    blank = actions.Clinic("", rule_for(row.version).prevalences)
    form = ClinicForm(posted(request), len(links) + 1, conditions, blank, prefix="clinic")
    if form.is_valid():
        with problems_shown_on(form):
            actions.add_link(publication=row, clinic=form.clinic(), by=request.user)
            messages.success(request, _("The link is made."))
            return redirect(row)
    addresses = [link.token and site_address(request) + link.get_absolute_url() for link in links]
    earlier = previous(row)
    context = {
        "publication": row,
        "card": Contents.of(row).card,
        "links": [(e, url, url and qr_code(url)) for e, url in zip(links, addresses, strict=True)],
        "form": form,
        "newest": newest_after(row),
        "evidence_differs": evidence_differs(row.version, Contents.of(row).card),
        **(changes_between(earlier, row) if earlier else {}),
    }
    return render(request, "validation/publishing/publication.html", context)


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study, clinic_link_id: int) -> HttpResponseBase:
    return as_file(link_in(study, clinic_link_id))


@team_view(Can.EDIT)
def revoke(request: TeamRequest, study: Study, clinic_link_id: int) -> HttpResponse:
    link = link_in(study, clinic_link_id)
    if request.method != "POST":
        return render(request, "validation/publishing/revoke.html", {"link": link})
    actions.revoke(link=link, by=request.user)
    messages.success(request, _("The link for “%s” is revoked.") % link.name)
    return redirect(link.publication)
