"""Whether this site can send mail, and putting mail in the outbox."""

from collections.abc import Iterable
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.config.address import is_loopback
from elicitation.errors import InputError
from elicitation.models import Mail, Panellist, Round, Study, User

BETWEEN_RESETS = timedelta(minutes=5)  # Anyone can ask, and must not be able to flood a mailbox.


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


@transaction.atomic
def queue(study: Study, people: Iterable[Panellist], kind: str, round_: Round | None = None) -> int:
    """Returns how many are new: anyone with no address, or with it on its way, is left out."""
    require_mail()
    study.lock()
    same = Mail.objects.filter(panellist__study=study, round=round_)
    waiting = set(same.filter(state=Mail.State.WAITING).values_list("panellist", flat=True))
    wanted = [person for person in people if person.email and person.pk not in waiting]
    same.filter(panellist__in=wanted, state=Mail.State.FAILED).delete()
    Mail.objects.bulk_create(Mail(panellist=person, kind=kind, round=round_) for person in wanted)
    return len(wanted)


def queue_reset(address: str) -> None:
    """Accounts are not looked at here, so the time that this takes reveals none."""
    if not obstacle():
        forget_old_resets()
        Mail.objects.get_or_create(kind=Mail.Kind.RESET, address=address.lower())


def forget_old_resets() -> None:
    old = Mail.objects.filter(kind=Mail.Kind.RESET, created_at__lt=timezone.now() - BETWEEN_RESETS)
    old.exclude(state=Mail.State.WAITING).delete()


def unsent(study: Study) -> QuerySet[Mail]:
    mails = Mail.objects.filter(panellist__study=study).exclude(state=Mail.State.SENT)
    return mails.select_related("panellist").order_by("pk")


@transaction.atomic
def retry_mail(*, study: Study, by: User) -> None:
    require_mail()
    study.lock()
    stuck = unsent(study).exclude(problem="")
    stuck.update(state=Mail.State.WAITING, attempts=0, problem="", due_at=timezone.now())
    record(study, by, "Tried the unsent mail again")
