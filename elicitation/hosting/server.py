"""The web server, and whom it believes."""

import resource
import socket
from typing import Any

from waitress import create_server

from elicitation.hosting.limits import MAX_RECEIVED_BYTES
from elicitation.hosting.warm_up import warm_application

OPEN_FILES = 8192  # Under macOS's ceiling of 10,240.


def web_server(application: Any, listener: socket.socket, scheme: str, proxy: str | None) -> Any:
    """Only `proxy` may say who the client is and how they connected."""
    _raise_open_file_limit()
    trust = {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    return create_server(
        application,
        sockets=[listener],
        url_scheme=scheme,
        connection_limit=900,  # Each phone in a workshop keeps one open.
        threads=12,  # So that a few slow pages cannot hold up answers.
        asyncore_use_poll=True,
        max_request_body_size=MAX_RECEIVED_BYTES,
        **(trust if proxy else {}),
    )


def _raise_open_file_limit() -> None:
    """A Mac starts a program with 256, and each phone in a workshop takes several."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def serve_site(listener: socket.socket, scheme: str, proxy: str | None) -> None:
    web_server(warm_application(), listener, scheme, proxy).run()
