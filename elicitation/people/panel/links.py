"""Panellists' sign-in links, and the addresses they are mailed to. Only a link's hash is stored."""

import hashlib
import secrets
import uuid
from datetime import timedelta

import segno
from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record_about
from elicitation.errors import InputError
from elicitation.models import Mail, Panellist, SignInLink, User
from elicitation.people.mail.outbox import obstacle, queue
from elicitation.people.panel.access import SignedInPanellist

BETWEEN_REQUESTS = timedelta(minutes=15)  # So that a stranger cannot flood an inbox.
Standing = Panellist.Standing
DEVICE_LINK_LIFE = timedelta(hours=1)  # Short, as the link reveals answers.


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


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def site_address(request: HttpRequest) -> str:
    """What goes before the path of a link that is passed on."""
    return settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")


def qr_code(url: str) -> str:
    """A QR code, as SVG."""
    return segno.make_qr(url).svg_inline(omitsize=True, light="#fff")


@transaction.atomic
def issue_link(*, panellist: Panellist, by: User | None, token: str = "") -> str:
    """The path of a new link, for the team to pass on. Earlier unused ones stop working."""
    panellist.study.lock_unsealed()
    panellist.sign_in_links.filter(device_hash="", mailed=False).update(revoked=True)
    record_about(panellist, by, "Made them a sign-in link")
    return _new_link(panellist, token)


def mailed_link(panellist: Panellist) -> str:
    """The path of a new link, which must go to their address and nowhere else."""
    return _new_link(panellist, mailed=True, access=panellist.mail_access)


@transaction.atomic
def device_link(*, visitor: SignedInPanellist, used: list[int]) -> str:
    """The path of a link that shows one more device what this one sees, through links `used`."""
    person = visitor.panellist
    person.lock()
    own = person.sign_in_links.filter(revoked=False)
    if not (continues := list(own.filter(pk__in=used).values_list("pk", flat=True))):
        raise InputError(_("Your link no longer works."))
    own.filter(device_hash="").exclude(continues=[]).delete()
    return _new_link(person, access=visitor.access, continues=continues)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def _new_link(panellist: Panellist, token: str = "", **fields: object) -> str:
    token = token or new_token()
    panellist.sign_in_links.create(token_hash=digest(token), **fields)
    return reverse("join", args=[token])


@transaction.atomic
def revoke_links(*, panellist: Panellist, by: User) -> None:
    panellist.lock()
    panellist.sign_in_links.update(revoked=True)
    record_about(panellist, by, "Revoked their links")


def link_for(token: str) -> SignInLink | None:
    links = SignInLink.objects.select_related("panellist__study")
    lapsed = Q(device_hash="", issued_at__lt=timezone.now() - DEVICE_LINK_LIFE) & ~Q(continues=[])
    return links.filter(token_hash=digest(token), revoked=False).exclude(lapsed).first()


def language_of_link(token: str) -> str | None:
    """Also of a link that no longer works, so that its owner can read why."""
    links = SignInLink.objects.filter(token_hash=digest(token))
    return links.values_list("panellist__study__language", flat=True).first()


def bind(link: SignInLink, device: str) -> bool:
    """Whether this device may use the link. A link that was not mailed then works only there."""
    if link.mailed:
        return True
    free = Q(device_hash="") | Q(device_hash=digest(device))
    return bool(SignInLink.objects.filter(free, pk=link.pk).update(device_hash=digest(device)))
