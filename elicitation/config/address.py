"""Where the site listens, and the address that people are given."""

import ipaddress
import os
import socket
from urllib.parse import urlsplit

from django.conf import settings

from elicitation.errors import InputError


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_private(host: str) -> None:
    """The example's links sign in without a password, so nobody else may reach them."""
    if not is_loopback(host):
        raise InputError(f"--demo serves this computer only, so it cannot listen on {host}.")
    if settings.SITE_URL and not is_loopback(urlsplit(settings.SITE_URL).hostname or ""):
        raise InputError(
            f"--demo serves this computer only, but DELPHINET_URL is {settings.SITE_URL}."
        )


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from error


def site_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = "localhost"
    return settings.SITE_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
