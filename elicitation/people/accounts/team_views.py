"""The owners' Team page, and taking up an invitation from it."""

from contextlib import suppress

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import BaseUserCreationForm
from django.core.mail import EmailMessage
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Membership, Study, TeamInvitation, User
from elicitation.people.accounts import team
from elicitation.people.accounts.authentication import sign_in_new_account
from elicitation.people.mail.outbox import obstacle
from elicitation.people.panel.links import digest, site_address
from elicitation.people.permissions import Can, TeamRequest, team_view

SESSION_KEY = "team invitation"


class NewMemberForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["name"]


@never_cache
def follow_invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Moves on at once, so that the token is in no address that signing in would repeat."""
    if team.invitation_for(digest(token)) is None:
        return _gone(request)
    request.session[SESSION_KEY] = digest(token)
    return redirect("join_team")


@never_cache
def join_team(request: HttpRequest) -> HttpResponse:
    """The owner may have seen the link, so it never opens or alters an account that exists."""
    invitation = team.invitation_for(request.session.get(SESSION_KEY, ""))
    if invitation is None:
        return _gone(request)
    account = User.objects.filter(email__iexact=invitation.email).first()
    form = (
        None if account else NewMemberForm(posted(request), instance=User(email=invitation.email))
    )
    if form and form.is_valid():
        with problems_shown_on(form):
            user = form.save(commit=False)
            team.accept_invitation(invitation=invitation, user=user)
            sign_in_new_account(request, user)
            return redirect(invitation.study)
    if account and account == request.user and request.method == "POST":
        with suppress(InputError):  # A double click: the first has already joined.
            team.accept_invitation(invitation=invitation, user=account)
        return redirect(invitation.study)
    context = {"invitation": invitation, "form": form, "is_theirs": account == request.user}
    return render(request, "elicitation/accounts/join.html", context)


def _gone(request: HttpRequest) -> HttpResponse:
    return render(request, "elicitation/accounts/join.html", status=404)


class InvitationForm(forms.ModelForm):
    role = forms.ChoiceField(choices=Membership.Role.choices, initial=Membership.Role.ANALYST)

    class Meta:
        model = TeamInvitation
        fields = ["email", "role"]


class ChangeForm(forms.Form):
    """Names an invitation to cancel, or a member to remove or give a role."""

    invitation = forms.IntegerField(required=False)
    member = forms.IntegerField(required=False)
    role = forms.ChoiceField(choices=Membership.Role.choices, required=False)
    remove = forms.BooleanField(required=False)


@team_view(Can.OWN)
def team_page(request: TeamRequest, study: Study) -> HttpResponse:
    form, link = InvitationForm(posted(request)), ""
    if form.is_valid():
        with problems_shown_on(form):
            path = team.invite_member(study=study, **form.cleaned_data, by=request.user)
            link = site_address(request) + path
            if "mail" in request.POST and _mailed(request, form.cleaned_data["email"], link):
                return redirect("team", study.pk)
            form = InvitationForm()
    context = {
        "form": form,
        "link": link,
        "obstacle": obstacle(),
        "roles": Membership.Role.choices,
        "members": study.memberships.select_related("user").order_by("pk"),
        "invitations": study.team_invitations.filter(expires_at__gt=timezone.now()).order_by("pk"),
    }
    return render(request, "elicitation/accounts/team.html", context)


@team_view(Can.OWN)
@require_POST
def change_team(request: TeamRequest, study: Study) -> HttpResponse:
    form = ChangeForm(request.POST)
    asked = form.cleaned_data if form.is_valid() else {}
    if asked.get("invitation"):
        invitation = get_object_or_404(study.team_invitations, pk=asked["invitation"])
        team.cancel_invitation(invitation=invitation, by=request.user)
    elif asked.get("remove") or asked.get("role"):
        member = get_object_or_404(study.memberships, pk=asked["member"])
        if asked["remove"]:
            team.remove_member(member=member, by=request.user)
        else:
            team.change_role(member=member, role=asked["role"], by=request.user)
    else:
        raise InputError(_("Choose a team member and a role."))
    messages.success(request, _("The team is changed."))
    still_owns = study.memberships.filter(user=request.user, role=Membership.Role.OWNER).exists()
    return redirect("team", study.pk) if still_owns else redirect("home")


def _mailed(request: TeamRequest, email: str, link: str) -> bool:
    if obstacle():
        return False
    title = request.study.title
    context = {"by": request.user.name, "title": title, "link": link}
    message = EmailMessage(
        subject=" ".join((_("Join the team: %(title)s") % {"title": title}).split()),
        body=render_to_string("elicitation/accounts/invitation.txt", context),
        to=[email],
        headers={"Auto-Submitted": "auto-generated"},
    )
    try:
        message.send()
    except (OSError, ValueError):
        messages.error(request, _("The email could not be sent. Pass the link on yourself."))
        return False
    messages.success(request, _("The invitation was sent to %(email)s.") % {"email": email})
    return True
