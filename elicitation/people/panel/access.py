"""Which panellist a browser is, and which of their answers it may see."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any
from uuid import UUID

from django.db.models import F
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from elicitation.languages import use_language
from elicitation.models import Panellist, SignInLink, Study
from elicitation.models.prepared import PreparedQuery

View = Callable[..., HttpResponseBase]
SESSION_KEY = "panel"  # {study id: ids of the links that this browser has used}

_BY_LINK = PreparedQuery(
    Panellist.objects.filter(sign_in_links__revoked=False).annotate(
        link=F("sign_in_links"), access=F("sign_in_links__access"), language=F("study__language")
    )
)


@dataclass(frozen=True)
class SignedInPanellist:
    panellist: Panellist
    access: UUID  # Identifies their sign-in link. It is stored with each answer they give.
    may_see: frozenset[UUID]
    is_preview: bool = False


class PanelRequest(HttpRequest):
    """Templates read `request.study` and `request.visitor`."""

    study: Study
    visitor: SignedInPanellist


def sign_in(request: HttpRequest, link: SignInLink) -> None:
    request.session.cycle_key()
    used = request.session.setdefault(SESSION_KEY, {})
    study = str(link.panellist.study_id)
    earlier = dict.fromkeys([*used.pop(study, []), *link.continues])
    used[study] = [*(pk for pk in earlier if pk != link.pk), link.pk]
    request.session.modified = True


def sign_out(request: HttpRequest, study_id: int) -> None:
    request.session[SESSION_KEY].pop(str(study_id))
    request.session.cycle_key()


def studies_signed_in_to(request: HttpRequest) -> list[int]:
    return [int(study) for study in request.session.get(SESSION_KEY, {})]


def links_used(request: HttpRequest, study_id: int) -> list[int]:
    return request.session.get(SESSION_KEY, {}).get(str(study_id), [])


def visitor_to(study_id: int, request: HttpRequest) -> SignedInPanellist | None:
    """Whoever signed in last, if two people share the browser. The reply is in their language."""
    used = links_used(request, study_id)
    if not used:
        return None
    rows: list[Any] = _BY_LINK.among("link", used)
    by_link = {row.link: row for row in rows}
    if (last := by_link.get(used[-1])) is None:
        return None
    use_language(last.language)
    return SignedInPanellist(
        last, last.access, frozenset(row.access for row in rows if row == last)
    )


def panel_view(*, before_consent: bool = False) -> Callable[[View], View]:
    """Turn a URL's `study_id` into the panellist who is visiting."""

    def decorate(view: View) -> View:
        @never_cache
        @ensure_csrf_cookie
        @wraps(view)
        def guarded(request: PanelRequest, study_id: int, **ids: Any) -> HttpResponseBase:
            visitor = visitor_to(study_id, request)
            if visitor is None:
                return render(request, "elicitation/panel/signed_out.html", status=404)
            request.study, request.visitor = visitor.panellist.study, visitor
            if not (before_consent or visitor.panellist.standing == Panellist.Standing.ACTIVE):
                return redirect("choices", study_id)
            if not (before_consent or visitor.panellist.has_consented()):
                return redirect("consent", study_id)
            response = view(request, visitor, **ids)
            response["Delphinet-Page"] = "panel"  # So offline.js never caches a wifi login page.
            return response

        return guarded

    return decorate
