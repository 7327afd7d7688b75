"""Whether this site can send mail that is of any use."""

from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from elicitation.config.address import is_loopback
from elicitation.errors import InputError


def links_are_local() -> bool:
    host = urlsplit(settings.SITE_URL).hostname or "localhost"
    return is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")


def obstacle() -> str:
    """Why no mail can be sent, or nothing."""
    if links_are_local():
        return _(
            "No email is sent, because its links would open only on this computer. "
            "Run Delphinet on a server and set DELPHINET_URL."
        )
    if not settings.EMAIL_HOST:
        return _("No email is sent, because no mail server is set. Set DELPHINET_SMTP_HOST.")
    return ""


def require_mail() -> None:
    if cause := obstacle():
        raise InputError(cause)
