"""Where a person's mail goes, and sending them a link there."""

import uuid
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record_about
from elicitation.errors import InputError
from elicitation.models import Mail, Panellist, User
from elicitation.people.mail.availability import obstacle
from elicitation.people.mail.outbox import queue

BETWEEN_REQUESTS = timedelta(minutes=15)  # So that a stranger cannot flood an inbox.
Standing = Panellist.Standing


@transaction.atomic
def change_details(*, panellist: Panellist, name: str, email: str, by: User) -> None:
    """Links sent to a new address show nothing answered before, so redirecting mail is no use."""
    panellist.lock()
    if panellist.standing == Standing.ERASED:
        raise InputError(_("This person has been erased."))
    email = email.lower()
    if email != panellist.email:
        if email and panellist.study.panellists.filter(email=email).exists():
            raise InputError(_("Someone else in this study has that address."))
        # The links that were mailed there, and any that were made from them for another device.
        mailed = Q(mailed=True) | Q(access=panellist.mail_access)
        panellist.sign_in_links.filter(mailed).update(revoked=True)
        panellist.mails.exclude(state=Mail.State.SENT).delete()
        panellist.email, panellist.mail_access = email, uuid.uuid4()
        record_about(panellist, by, "Changed their address")
        if panellist.standing == Standing.ACTIVE and not obstacle():
            queue(panellist.study, [panellist], _kind(panellist))
    if name != panellist.name:
        panellist.name = name
        record_about(panellist, by, "Changed their name")
    panellist.save()


@transaction.atomic
def mail_link(*, panellist: Panellist, by: User) -> None:
    panellist.lock()
    if not panellist.email or panellist.standing != Standing.ACTIVE:
        raise InputError(_("Email goes only to people who take part and have an address."))
    queue(panellist.study, [panellist], _kind(panellist))
    record_about(panellist, by, "Emailed a link")


def request_link(email: str) -> None:
    """One mail for each study that knows this address. The caller learns nothing."""
    recent = Mail.objects.filter(
        kind=Mail.Kind.LINK, created_at__gt=timezone.now() - BETWEEN_REQUESTS
    )
    people = Panellist.objects.filter(email=email.lower()).exclude(standing=Standing.APPLIED)
    for person in people.exclude(pk__in=recent.values("panellist")):
        queue(person.study, [person], Mail.Kind.LINK)


def _kind(panellist: Panellist) -> str:
    return Mail.Kind.LINK if panellist.joined_at else Mail.Kind.INVITATION
