"""The Team page, which is the owners'."""

from django import forms
from django.contrib import messages
from django.core.mail import EmailMessage
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.models import Membership, Study, TeamInvitation
from elicitation.people.accounts import team
from elicitation.people.mail.availability import obstacle
from elicitation.people.panel.links import site_address
from elicitation.people.studies.access import Can, TeamRequest, team_view


class InvitationForm(forms.ModelForm):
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
