"""Who on a study's team may do what."""

from collections.abc import Callable
from contextlib import nullcontext
from enum import StrEnum
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django_htmx.middleware import HtmxDetails

from elicitation.errors import InputError
from elicitation.models import Membership, Study, User

View = Callable[..., HttpResponseBase]


class Can(StrEnum):
    VIEW = "view"  # See the study and its group figures.
    RUN = "run"  # Run rounds, and see who has finished.
    EDIT = "edit"  # Change the study, its panel and its decisions.
    OWN = "own"  # Change its team.


ALLOWED: dict[str, set[Can]] = {
    Membership.Role.OWNER: {Can.VIEW, Can.RUN, Can.EDIT, Can.OWN},
    Membership.Role.RESEARCHER: {Can.VIEW, Can.RUN, Can.EDIT},
    Membership.Role.FACILITATOR: {Can.VIEW, Can.RUN},
    Membership.Role.ANALYST: {Can.VIEW},
}


class TeamRequest(HttpRequest):
    """Templates read `request.study`, and ask `{% if "edit" in request.can %}`."""

    user: User
    study: Study
    can: set[Can]
    can_ask: bool  # Whether they can run rounds, and the study is active.
    htmx: HtmxDetails


def team_view(
    need: Can, *, to_post: Can | None = None, locks: bool = False
) -> Callable[[View], View]:
    """Turn a URL's `study_id` into the study, which to an outsider does not exist.

    With `locks`, a POST holds the study's lock from the view's first read to its last write.
    """

    def decorate(view: View) -> View:
        @never_cache
        @login_required
        @wraps(view)
        def guarded(request: TeamRequest, study_id: int, **ids: Any) -> HttpResponseBase:
            memberships = request.user.memberships.select_related("study")
            membership = get_object_or_404(memberships, study_id=study_id)
            request.study, request.can = membership.study, ALLOWED[membership.role]
            request.can_ask = Can.RUN in request.can and request.study.is_active
            if (to_post if to_post and request.method == "POST" else need) not in request.can:
                raise PermissionDenied
            try:
                with (
                    request.study.locked() if locks and request.method == "POST" else nullcontext()
                ):
                    return view(request, membership.study, **ids)
            except InputError as error:
                return _back_with(error, request)

        guarded.need = need  # type: ignore[attr-defined]  # The navigation reads it.
        return guarded

    return decorate


def _back_with(error: InputError, request: TeamRequest) -> HttpResponse:
    for problem in error.problems:
        messages.error(request, problem)
    back = request.headers.get("Referer", "") if request.method == "POST" else ""
    is_ours = url_has_allowed_host_and_scheme(back, {request.get_host()})
    return redirect(back if is_ours else request.study)
