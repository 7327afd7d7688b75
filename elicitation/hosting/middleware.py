"""Middleware: HEAD, a request's language, repeated reads, an upload's notes, and repeated forms."""

import base64
import hashlib
import pickle
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac

from elicitation.files.notes import notes_to
from elicitation.languages import current_language, in_language
from elicitation.maths.memo import memoising
from elicitation.models import SentForm

Handler = Callable[[HttpRequest], HttpResponse]
REMEMBERED = timedelta(minutes=10)
LONGEST_WAIT_SECONDS = 30
PANEL_PATHS = ("/panel/", "/join/", "/vote/", "/lost-link/", "/signed-out/", "/erased/", "/offline")
BROWSER_DIGITS = 24  # The start of a key says which browser sent the form.


def bodiless_head(get_response: Handler) -> Handler:
    """Neither Django nor Waitress drops the body, which a browser takes for its next reply."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method == "HEAD":
            if isinstance(response, StreamingHttpResponse):
                response.streaming_content = []
            else:
                response.headers.setdefault("Content-Length", len(response.content))
                response.content = b""
        return response

    return middleware


def request_language(get_response: Handler) -> Handler:
    """A view may switch to its study's language, which the thread's next request must not get.

    A cookie remembers it for the panel's pages that know no study, such as errors and signing out.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        is_for_panel = request.path_info.startswith(PANEL_PATHS)
        last = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        start = last if is_for_panel and last in dict(settings.LANGUAGES) else "en"
        with in_language(start):
            response = get_response(request)
            used = current_language()
        if is_for_panel and used != start:
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                used,
                max_age=settings.LANGUAGE_COOKIE_AGE,
                httponly=True,
                secure=settings.SESSION_COOKIE_SECURE,
                samesite="Lax",
            )
        return response

    return middleware


def reads_once(get_response: Handler) -> Handler:
    """The parts of a page share their costly reads, up to any write or lock."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD"):
            return get_response(request)

        def watch(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
            if not sql.startswith("SELECT") or " FOR " in sql:
                forget()
            return execute(sql, *rest)

        with memoising() as forget, connection.execute_wrapper(watch):
            return get_response(request)

    return middleware


def file_notes(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with notes_to(lambda sentence: messages.warning(request, sentence)):
            return get_response(request)

    return middleware


class RepeatedFormMiddleware:
    """Both requests get the same reply. It goes before the session's, to repeat cookies too.

    Each rendering of a page has its own masked CSRF token, so the same token, cookies and fields
    mean a double click, a reload or a retry.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _is_a_pages_form(request):
            return self._get_response(request)
        names = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
        browser = _digest([request.COOKIES.get(name) for name in names])
        secret = _digest([browser, _contents(request)])
        key = browser.hex()[:BROWSER_DIGITS] + _digest(secret).hex()[BROWSER_DIGITS:]
        # A reply may hold names and sign-in links, so the secret that opens it is never stored.
        cipher = Fernet(base64.urlsafe_b64encode(secret))
        give_up = time.monotonic() + LONGEST_WAIT_SECONDS
        while True:
            sent, is_first = SentForm.objects.get_or_create(key=key)
            if is_first:
                return self._handle(request, key, cipher)
            if sent.reply:
                return pickle.loads(cipher.decrypt(sent.reply))
            if time.monotonic() > give_up:
                return HttpResponse(render_to_string("elicitation/already_sent.html"), status=409)
            time.sleep(0.1)

    def _handle(self, request: HttpRequest, key: str, cipher: Fernet) -> HttpResponseBase:
        # Only a browser's last form can be a repeat: going back to an earlier one is a new wish.
        SentForm.objects.filter(key__startswith=key[:BROWSER_DIGITS]).exclude(reply="").delete()
        response, sent = self._get_response(request), SentForm.objects.filter(key=key)
        if response.streaming or response.status_code >= 400:
            sent.delete()  # A download or a failure can be asked for again.
        else:
            sent.update(reply=cipher.encrypt(pickle.dumps(response)).decode())
        return response


def forget_sent_forms() -> None:
    SentForm.objects.filter(at__lt=timezone.now() - REMEMBERED).delete()


def _is_a_pages_form(request: HttpRequest) -> bool:
    """A script does not ask for HTML, and may rightly send the same thing again from one page."""
    return (
        request.method == "POST"
        and "text/html" in request.headers.get("Accept", "")
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and "csrfmiddlewaretoken" in request.POST
    )


def _digest(value: object) -> bytes:
    return salted_hmac(__name__, ascii(value), algorithm="sha256").digest()


def _contents(request: HttpRequest) -> object:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, content.digest()))
    return request.get_full_path(), list(request.POST.lists()), files
