"""Writing and sending what is in the outbox. Any number of senders may run at once."""

import re
import smtplib
import ssl
import time
from datetime import timedelta
from email.utils import make_msgid
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from elicitation.errors import InputError
from elicitation.languages import in_language
from elicitation.models import Mail, Panellist, User
from elicitation.models.round import State
from elicitation.people.mail.outbox import forget_old_resets, obstacle, require_mail
from elicitation.people.panel.links import mailed_link
from elicitation.rounds.mail.reminders import unfinished
from elicitation.rounds.queries.responses import started
from elicitation.rounds.stage import stage_of

SUBJECTS = {
    "invitation": gettext_lazy("Invitation to take part"),
    "link": gettext_lazy("Your personal link"),
    "opened": gettext_lazy("A round is open"),
    "reminder": gettext_lazy("A round is waiting for you"),
    "unsubmitted": gettext_lazy("Your answers are saved, but not submitted"),
}
LEASE = timedelta(minutes=10)  # After this, a sender that died is replaced.
MOST_ATTEMPTS = 10  # The waits double from a minute, so these span about 8 hours.
SECONDS_A_TURN = 5  # Short, as deadlines and jobs are handled by the same tick.
LINK_OR_TOKEN = re.compile(r"\S*(/|[\w-]{16})\S*")


def letter(mail: Mail, person: Panellist, path: str) -> EmailMessage:
    round_, kind = mail.round, mail.kind
    if round_ and kind == Mail.Kind.REMINDER and person.pseudonym_id in started(round_):
        kind = "unsubmitted"
    context = {
        "kind": kind,
        "name": person.name,
        "title": person.study.title,
        "round": round_,
        "task": round_ and stage_of(round_).task,
        "url": settings.SITE_URL + path,
    }
    with in_language(person.study.language):
        body = render_to_string("elicitation/mail/letter.txt", context)
        return _message(person.email, f"{SUBJECTS[kind]}: {person.study.title}", body)


def reset_letter(user: User) -> EmailMessage:
    context = {
        "site_url": settings.SITE_URL,
        "uid": urlsafe_base64_encode(str(user.pk).encode()),
        "token": default_token_generator.make_token(user),
    }
    body = render_to_string("elicitation/accounts/reset.txt", context)
    return _message(user.email, str(gettext_lazy("Reset your Delphinet password")), body)


def _message(to: str, subject: str, body: str) -> EmailMessage:
    return EmailMessage(
        subject=" ".join(subject.split()),
        body=body.strip() + "\n",
        to=[to],
        headers={
            # An out-of-office reply could quote the link to whoever reads the sender's mailbox.
            "Auto-Submitted": "auto-generated",
            "X-Auto-Response-Suppress": "All",
            "Message-ID": make_msgid(domain=urlsplit(settings.SITE_URL).hostname),
        },
    )


def send_due() -> None:
    if obstacle():
        return
    forget_old_resets()
    until = time.monotonic() + SECONDS_A_TURN
    due = Mail.objects.filter(state=Mail.State.WAITING, due_at__lte=timezone.now())
    while time.monotonic() < until and (mail := due.order_by("due_at", "pk").first()):
        if message := _claim(mail):
            _send(mail, message)


@transaction.atomic
def _claim(mail: Mail) -> EmailMessage | None:
    """The address is read and the link made under one lock, so a new address revokes the link."""
    if mail.panellist:
        mail.panellist.study.lock()
    unclaimed = Mail.objects.filter(pk=mail.pk, state=Mail.State.WAITING, due_at=mail.due_at)
    if not unclaimed.update(due_at=timezone.now() + LEASE, attempts=mail.attempts + 1):
        return None
    mail.refresh_from_db()
    if mail.panellist is None:
        return _reset(mail)
    if not _is_wanted(mail, mail.panellist):
        mail.delete()
        return None
    return letter(mail, mail.panellist, mailed_link(mail.panellist))


def _reset(mail: Mail) -> EmailMessage | None:
    user = User.objects.filter(email__iexact=mail.address, is_active=True).first()
    if user and user.has_usable_password():
        return reset_letter(user)
    # The row stays, so that asking again is as quick with no account as with one.
    Mail.objects.filter(pk=mail.pk).update(state=Mail.State.FAILED)
    return None


def _is_wanted(mail: Mail, person: Panellist) -> bool:
    if round_ := mail.round:
        return round_.state == State.OPEN and unfinished(round_).filter(pk=person.pk).exists()
    is_active = person.standing == Panellist.Standing.ACTIVE
    return bool(person.email) and (is_active or mail.kind == Mail.Kind.LINK)


def _send(mail: Mail, message: EmailMessage) -> None:
    row = Mail.objects.filter(pk=mail.pk)
    try:
        message.send()
    except (OSError, ValueError) as error:
        row.update(
            state=Mail.State.WAITING if mail.attempts < MOST_ATTEMPTS else Mail.State.FAILED,
            due_at=timezone.now() + timedelta(minutes=2 ** (mail.attempts - 1)),
            problem=cause_of(error),
        )
    else:
        row.update(state=Mail.State.SENT, problem="")


def cause_of(error: Exception) -> str:
    match error:
        case smtplib.SMTPAuthenticationError(smtp_code=code, smtp_error=words):
            refused = _("The mail server refused the user name or password. It said: %(reply)s")
            return refused % {"reply": _reply(code, words)}
        case smtplib.SMTPRecipientsRefused(recipients=replies):
            # Servers give every kind of refusal at this step, so the address may be sound.
            return cause_of(smtplib.SMTPResponseException(*next(iter(replies.values()))))
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=words):
            refused = _("The mail server refused the message. It said: %(reply)s")
            return refused % {"reply": _reply(code, words)}
        case ssl.SSLCertVerificationError():
            return _(
                "The mail server's certificate is not trusted. Check DELPHINET_SMTP_HOST, or "
                "name your organisation's certificate authority in SSL_CERT_FILE."
            )
        case ssl.SSLError() | smtplib.SMTPNotSupportedError():
            return _("No secure connection could be made. Check DELPHINET_SMTP_SECURITY.")
        case ValueError():
            return _("This address, or DELPHINET_MAIL_FROM, cannot be used in an email.")
    return _("The mail server could not be reached.")


def _reply(code: int, words: bytes | str) -> str:
    """Without links, because a spam filter may quote the one that signs a panellist in."""
    text = words if isinstance(words, str) else words.decode(errors="replace")
    shown = LINK_OR_TOKEN.sub("…", text.replace("\0", ""))
    return " ".join(f"{code} {shown}".split())[:300]


def send_test_mail(to: User) -> None:
    """Sent at once, not through the outbox, so that the page can say what went wrong."""
    require_mail()
    body = _("Delphinet can send email. Panellists' links will begin with %(url)s/")
    message = EmailMessage(
        _("A test from Delphinet"), body % {"url": settings.SITE_URL}, to=[to.email]
    )
    try:
        message.send()
    except (OSError, ValueError) as error:
        raise InputError(cause_of(error)) from error
