"""Django's SMTP backend, greeting the server with the site's own name."""

import smtplib
from collections.abc import Callable
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail.backends import smtp


class EmailBackend(smtp.EmailBackend):
    """In a container the computer's name is a random id, which strict relays refuse."""

    @property
    def connection_class(self) -> Callable[..., smtplib.SMTP]:
        connect = smtplib.SMTP_SSL if self.use_ssl else smtplib.SMTP

        def greeting(*address: Any, **options: Any) -> smtplib.SMTP:
            options["local_hostname"] = _site_host()
            return connect(*address, **options)

        return greeting


def _site_host() -> str:
    host = urlsplit(settings.SITE_URL).hostname or "localhost"
    try:
        return f"[IPv6:{host}]" if ip_address(host).version == 6 else f"[{host}]"
    except ValueError:
        return host.encode("idna").decode()
