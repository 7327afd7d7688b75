"""From a personal link to consent."""

import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from elicitation.forms import posted
from elicitation.languages import use_language
from elicitation.models import ConsentText, Panellist
from elicitation.people.panel import links
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view, sign_in
from elicitation.people.panel.consent import find_ineligible, give_consent
from elicitation.people.panel.forms import ConsentForm
from elicitation.rounds.feedback import so_far

DEVICE_COOKIE = "device"
DEVICE_COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers allow.


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = links.link_for(token)
    if language := links.language_of_link(token):
        use_language(language)
    # Set before the POST, so that a double tap or a lost reply does not spend the link.
    device = request.COOKIES.get(DEVICE_COOKIE) or secrets.token_urlsafe(24)
    if link is None or link.device_hash not in ("", links.digest(device)):
        return _link_refused(request)
    response: HttpResponse
    if request.method != "POST":  # Hospital mail scanners open every link.
        context = {"study": link.panellist.study, "link": link}
        response = render(request, "elicitation/panel/join.html", context)
    elif links.bind(link, device):
        sign_in(request, link)
        response = redirect("tasks", link.panellist.study_id)
    else:
        return _link_refused(request)
    response.set_cookie(
        DEVICE_COOKIE,
        device,
        max_age=DEVICE_COOKIE_AGE,
        httponly=True,
        secure=settings.SESSION_COOKIE_SECURE,
        samesite="Lax",
    )
    return response


def _link_refused(request: HttpRequest) -> HttpResponse:
    return render(request, "elicitation/panel/link_refused.html", status=404)


@panel_view(before_consent=True)
def consent(request: PanelRequest, visitor: SignedInPanellist) -> HttpResponse:
    person, study = visitor.panellist, request.study
    tries_again = person.standing == Panellist.Standing.INELIGIBLE and "again" in request.GET
    if not tries_again and (person.standing != Panellist.Standing.ACTIVE or person.has_consented()):
        return redirect("tasks", study.pk)
    text = _text_shown(request)
    form = ConsentForm(posted(request), text, person)
    if form.rules_them_out:
        find_ineligible(panellist=person)
        return redirect("choices", study.pk)
    if form.is_valid():
        is_late = not person.joined_at and so_far(person)
        about = {field: form.cleaned_data[field] for field in ("profession", "years")}
        give_consent(panellist=person, text=text, **about)
        return redirect("so_far" if is_late else "tasks", study.pk)
    return render(request, "elicitation/panel/consent.html", {"form": form, "text": text})


def _text_shown(request: PanelRequest) -> ConsentText:
    """The team may have written a new version while they were reading."""
    texts = request.study.consent_texts
    if request.method != "POST":
        return texts.latest()
    version = request.POST.get("version", "")
    return get_object_or_404(texts, version=version if version.isdecimal() else 0)
