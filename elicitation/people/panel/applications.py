"""The open link, through which anyone may ask to join."""

import secrets

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record, record_about
from elicitation.errors import InputError
from elicitation.models import Panellist, Pseudonym, Study, User
from elicitation.people.panel.invitations import check_room

MOST_WAITING = 200
Standing = Panellist.Standing


@transaction.atomic
def set_open_link(*, study: Study, is_on: bool, by: User) -> None:
    """Turning it on again replaces it."""
    (study.lock_active if is_on else study.lock)()
    study.open_token = secrets.token_urlsafe(12) if is_on else ""
    study.save(update_fields=["open_token"])
    record(study, by, "Made a new open link" if is_on else "Turned the open link off")


@transaction.atomic
def apply(*, study: Study, name: str, email: str, profession: str) -> None:
    """An address that is already known changes nothing, and the applicant cannot tell."""
    study.lock_active()
    if study.panellists.filter(standing=Standing.APPLIED).count() >= MOST_WAITING:
        raise InputError(_("Too many people are waiting for a reply. Try again in a few days."))
    if not study.panellists.filter(email=email.lower()).exists():
        study.panellists.create(
            name=" ".join(name.split()),
            email=email.lower(),
            profession=profession,
            standing=Standing.APPLIED,
            pseudonym=Pseudonym.objects.create(study=study),
        )


@transaction.atomic
def approve(*, panellist: Panellist, by: User) -> None:
    panellist.lock()
    if panellist.standing != Standing.APPLIED:
        raise InputError(_("%(who)s is not waiting for approval.") % {"who": panellist.name})
    check_room(panellist.study, 1)
    panellist.standing, panellist.invited_at = Standing.ACTIVE, timezone.now()
    panellist.save()
    record_about(panellist, by, "Approved their request to join")
