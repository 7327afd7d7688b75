"""The web server: loading the site, the address it listens on, and which proxy it trusts."""

import gc
import os
import resource
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from ipaddress import ip_address
from threading import Thread
from typing import Any

import ifaddr
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from elicitation.errors import InputError
from elicitation.hosting.limits import MAX_RECEIVED_BYTES

OPEN_FILES = 8192  # Under macOS's ceiling of 10,240.


def room_address(chosen: str | None) -> str:
    """The address that phones can reach. The site listens on no other."""
    if settings.SITE_URL:
        raise InputError("--room works out the site's address, so unset DELPHINET_URL.")
    own = {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)  # IPv4.
    }
    if chosen in own:
        return str(chosen)
    private = [host for host in own if _is_private_network(host)]
    if not private:
        raise InputError("This computer is on no private network. Join the room's Wi-Fi first.")
    if chosen or len(private) > 1:
        listed = " or ".join(f"--host {host} ({own[host]})" for host in private)
        raise InputError(f"Say which of this computer's addresses the room can reach: {listed}.")
    return private[0]


def _is_private_network(host: str) -> bool:
    address = ip_address(host)
    return address.is_private and not (address.is_loopback or address.is_link_local)


def publish(host: str, url: str) -> None:
    """Links and QR codes then carry this address, here and in the workers."""
    os.environ["DELPHINET_URL"] = settings.SITE_URL = url
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]


def warm_application() -> WSGIHandler:
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)
    # A full collection would walk every loaded module, holding up a request by 100 ms or more.
    gc.collect()
    gc.freeze()
    return application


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


@contextmanager
def in_background(server: Any) -> Iterator[Thread]:
    """So that the main thread, which alone hears Ctrl-C, can do other work."""
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.task_dispatcher.shutdown()  # Requests that have begun may finish.


def _raise_open_file_limit() -> None:
    """A Mac starts a program with 256, and each phone in a workshop takes several."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def serve_site(listener: socket.socket, scheme: str, proxy: str | None) -> None:
    web_server(warm_application(), listener, scheme, proxy).run()
