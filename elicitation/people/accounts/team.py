"""Changing who is on a study's team."""

import secrets

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Membership, Study, TeamInvitation, User
from elicitation.people.accounts.authentication import LIFETIME
from elicitation.people.panel.links import digest


@transaction.atomic
def invite_member(*, study: Study, email: str, role: str, by: User) -> str:
    """The path of a one-time link. An earlier link for that address stops working."""
    study.lock()
    if by.is_demo:
        raise InputError(_("An example account cannot invite anyone."))
    if study.memberships.filter(user__email__iexact=email).exists():
        raise InputError(_("%(email)s is already on the team.") % {"email": email})
    study.team_invitations.filter(email__iexact=email).delete()
    token = secrets.token_urlsafe(24)
    study.team_invitations.create(
        email=email,
        role=role,
        token_hash=digest(token),
        invited_by=by,
        expires_at=timezone.now() + LIFETIME,
    )
    record(study, by, f"Invited a team member as {role}")
    return reverse("team_invitation", args=[token])


def invitation_for(token_hash: str) -> TeamInvitation | None:
    current = TeamInvitation.objects.filter(expires_at__gt=timezone.now())
    return current.filter(token_hash=token_hash).select_related("study").first()


@transaction.atomic
def cancel_invitation(*, invitation: TeamInvitation, by: User) -> None:
    invitation.study.lock()
    invitation.delete()
    record(invitation.study, by, f"Cancelled an invitation to the team as {invitation.role}")


@transaction.atomic
def accept_invitation(*, invitation: TeamInvitation, user: User) -> None:
    """`user` has signed in with the invited address, or is a new account, which is saved here."""
    study = invitation.study
    study.lock()
    was_unused, _kinds = TeamInvitation.objects.filter(pk=invitation.pk).delete()
    if not was_unused:
        raise InputError(_("This invitation has been used or cancelled."))
    if user.pk is None:
        user.save()
    study.memberships.get_or_create(user=user, defaults={"role": invitation.role})
    record(study, user, f"Joined the team as {invitation.role}")


@transaction.atomic
def change_role(*, member: Membership, role: str, by: User) -> None:
    member.study.lock()
    if role != Membership.Role.OWNER:
        _give_up_owning(member)
    Membership.objects.filter(pk=member.pk).update(role=role)
    record(member.study, by, f"Changed the role of {member.user.name} to {role}")


@transaction.atomic
def remove_member(*, member: Membership, by: User) -> None:
    member.study.lock()
    _give_up_owning(member)
    member.delete()
    record(member.study, by, f"Removed {member.user.name} from the team")


def _give_up_owning(member: Membership) -> None:
    owners = member.study.memberships.filter(role=Membership.Role.OWNER)
    if not owners.exclude(pk=member.pk).exists():
        raise InputError(_("A study needs an owner. Make someone else an owner first."))
    # They may have kept a link, which would let them back in.
    member.study.team_invitations.filter(invited_by=member.user).delete()
