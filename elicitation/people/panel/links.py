"""Panellists' sign-in links. Only a hash of each is stored."""

import hashlib
import secrets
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
from elicitation.models import Panellist, SignInLink, User
from elicitation.people.panel.access import SignedInPanellist

DEVICE_LINK_LIFE = timedelta(hours=1)  # Until it is used. It reveals answers, and may be overseen.


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def site_address(request: HttpRequest) -> str:
    """What goes before the path of a link that is passed on."""
    return settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")


def qr_code(url: str) -> str:
    """As SVG."""
    return segno.make_qr(url).svg_inline(omitsize=True, light="#fff")


@transaction.atomic
def issue_link(*, panellist: Panellist, by: User | None) -> str:
    """The path of a new link, for the team to pass on. Earlier unused ones stop working."""
    panellist.study.lock_unsealed()
    panellist.sign_in_links.filter(device_hash="", mailed=False).update(revoked=True)
    record_about(panellist, by, "Made them a sign-in link")
    return _new_link(panellist)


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


def _new_link(panellist: Panellist, **fields: object) -> str:
    token = secrets.token_urlsafe(24)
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


def bind(link: SignInLink, device: str) -> bool:
    """Whether this device may use the link. One that was not mailed is then its alone."""
    if link.mailed:
        return True
    free = Q(device_hash="") | Q(device_hash=digest(device))
    return bool(SignInLink.objects.filter(free, pk=link.pk).update(device_hash=digest(device)))
