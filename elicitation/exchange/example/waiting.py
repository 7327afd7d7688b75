"""What the site answers while `serve --demo` loads the example."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Event
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve

Application = Callable[[dict[str, Any], Any], Iterable[bytes]]
HEADERS = [
    ("Content-Type", "text/html; charset=utf-8"),
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "no-referrer"),  # The address may be a sign-in link.
    ("Refresh", "1"),
]


class WaitingRoom:
    """Until it opens, a browser is shown the progress. A program's request waits for its reply."""

    def __init__(self, site: Application, steps: int) -> None:
        self._site, self._steps = site, steps
        self._begun: list[str] = []
        self._is_open, self._over = False, Event()

    def begin(self, step: str) -> None:
        self._begun.append(step)

    def end(self, *, is_loaded: bool) -> None:
        self._is_open = is_loaded
        self._over.set()

    def __call__(self, request: dict[str, Any], respond: Any) -> Iterable[bytes]:
        if self._is_open or request["PATH_INFO"].startswith(str(settings.STATIC_URL)):
            return self._site(request, respond)
        if request["REQUEST_METHOD"] == "GET":
            if request.get("HTTP_SEC_FETCH_MODE") == "navigate":
                respond("200 OK", HEADERS)
                return [self._page().encode()]
            if _reads_no_table(request):
                return self._site(request, respond)
        self._over.wait()
        if self._is_open:
            return self._site(request, respond)
        respond("503 Service Unavailable", [("Content-Type", "text/plain")])
        return [b"Delphinet stopped before the example was loaded."]

    def _page(self) -> str:
        begun = self._begun or [""]
        context = {"step": begun[-1], "done": len(begun) - 1, "steps": self._steps}
        return render_to_string("elicitation/loading.html", context)


def _reads_no_table(request: dict[str, Any]) -> bool:
    """The form that a team's link leads to, unless there is a session to look up."""
    with suppress(Resolver404):
        is_form = resolve(request["PATH_INFO"]).url_name == "demo_sign_in"
        return is_form and "HTTP_COOKIE" not in request
    return False
