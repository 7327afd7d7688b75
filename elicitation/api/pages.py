"""The pages where a user reads about the API, and makes and revokes their own tokens."""

from datetime import timedelta

from csp.decorators import csp_update
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from knox.models import AuthToken

from elicitation.forms import posted
from elicitation.people.permissions import TeamRequest


class TokenForm(forms.Form):
    days = forms.IntegerField(
        label=gettext_lazy("Days until it expires"), min_value=1, max_value=365, initial=90
    )


@never_cache
@login_required
def tokens(request: TeamRequest) -> HttpResponse:
    own = AuthToken.objects.filter(user=request.user).order_by("-created")
    if "revoke" in request.POST:
        for token in own:
            if token.token_key == request.POST["revoke"]:
                token.delete()
                messages.success(request, _("The token is revoked."))
        return redirect("tokens")
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        lifetime = timedelta(days=form.cleaned_data["days"])
        _row, secret = AuthToken.objects.create(user=request.user, expiry=lifetime)
    return render(request, "api/tokens.html", {"form": form, "tokens": own, "secret": secret})


@login_required
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's style sheet embeds its icons.
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")
