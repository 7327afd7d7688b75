"""Refusing requests that are too large or too many, before a body or the database is read."""

import math
from collections import Counter
from collections.abc import Callable
from threading import Lock
from time import monotonic
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from elicitation.files.sources import MAX_BYTES

MAX_REQUEST_BYTES = MAX_BYTES + 1_000_000  # A file, and the form around it.
# Waitress stores a body before the site sees it, and its own refusal explains nothing.
MAX_RECEIVED_BYTES = 2 * MAX_BYTES
WINDOW_SECONDS = 60
MAX_PER_VISITOR = 3000
MAX_PER_ADDRESS = 1000
# Only these go by address, because a whole hospital may share one.
PUBLIC_FORMS = {"apply", "lost_link", "reset_password"}


class RateLimiter:
    """Counts in this process. Each window forgets everyone, which bounds the memory."""

    def __init__(self, most: int) -> None:
        self._most, self._ends = most, -math.inf
        self._counts: Counter[int] = Counter()
        self._lock = Lock()

    def seconds_to_wait(self, who: str) -> int:
        with self._lock:
            if (now := monotonic()) >= self._ends:
                self._counts.clear()
                self._ends = now + WINDOW_SECONDS
            self._counts[hash(who)] += 1
            return math.ceil(self._ends - now) if self._counts[hash(who)] > self._most else 0


class LimitsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        self._visitors, self._addresses = RateLimiter(MAX_PER_VISITOR), RateLimiter(MAX_PER_ADDRESS)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and float(length) > MAX_REQUEST_BYTES:
            problem = _("The upload is over the limit of %(size)s MB. Nothing was stored.")
            return _refusal(request, 413, problem % {"size": MAX_BYTES // 10**6})
        who = _visitor(request)
        return (who and _too_many(request, self._visitors, who)) or self._get_response(request)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        match = request.resolver_match
        if request.method == "POST" and match and match.view_name in PUBLIC_FORMS:
            return _too_many(request, self._addresses, request.META.get("REMOTE_ADDR", ""))
        return None


def _is_for_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _visitor(request: HttpRequest) -> str:
    """On pages, a proxy that asks for a password gives everyone the same Authorization."""
    if _is_for_api(request):
        return request.META.get("HTTP_AUTHORIZATION", "")
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def _too_many(request: HttpRequest, tally: RateLimiter, who: str) -> HttpResponse | None:
    if not (wait := tally.seconds_to_wait(who)):
        return None
    response = _refusal(request, 429, _("Too many requests. Wait a minute, then try again."))
    response["Retry-After"] = str(wait)
    return response


def _refusal(request: HttpRequest, status: int, problem: str) -> HttpResponse:
    if _is_for_api(request):
        return JsonResponse({"problems": [problem]}, status=status)
    page = render_to_string("elicitation/over_limit.html", {"problem": problem})
    return HttpResponse(page, status=status)
