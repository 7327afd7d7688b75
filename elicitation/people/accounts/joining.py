"""Taking up an invitation to a team."""

from contextlib import suppress

from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.models import User
from elicitation.people.accounts import team
from elicitation.people.accounts.sign_in import sign_in_new_account
from elicitation.people.panel.links import digest

SESSION_KEY = "team invitation"


class NewMemberForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["name"]


@never_cache
def follow(request: HttpRequest, token: str) -> HttpResponse:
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
