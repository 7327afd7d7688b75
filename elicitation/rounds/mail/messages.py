"""What each mail says."""

from email.utils import make_msgid
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _

from elicitation.models import Mail, Panellist, User
from elicitation.rounds.queries.responses import started
from elicitation.rounds.stage import stage_of

SUBJECTS = {
    "invitation": _("Invitation to take part"),
    "link": _("Your personal link"),
    "opened": _("A round is open"),
    "reminder": _("A round is waiting for you"),
    "unsubmitted": _("Your answers are saved, but not submitted"),
}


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
    body = render_to_string("elicitation/mail/letter.txt", context)
    return _message(person.email, f"{SUBJECTS[kind]}: {person.study.title}", body)


def reset_letter(user: User) -> EmailMessage:
    context = {
        "site_url": settings.SITE_URL,
        "uid": urlsafe_base64_encode(str(user.pk).encode()),
        "token": default_token_generator.make_token(user),
    }
    body = render_to_string("elicitation/accounts/reset.txt", context)
    return _message(user.email, str(_("Reset your Delphinet password")), body)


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
