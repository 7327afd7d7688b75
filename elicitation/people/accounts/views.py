"""Signing in, making the first account, and changing or resetting a password."""

from django import forms
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.generic import FormView

from elicitation.forms import posted
from elicitation.models import Membership, Round, User
from elicitation.models.round import State
from elicitation.people.accounts import authentication
from elicitation.people.accounts.authentication import sign_in_new_account, sign_in_to_demo
from elicitation.people.mail.outbox import obstacle, queue_reset


class ChangePasswordView(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "elicitation/accounts/change_password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password is changed. Any API tokens that you had are revoked.")


class ResetForm(forms.Form):
    email = forms.EmailField(
        label=_("Email address"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )


class ResetPasswordView(SuccessMessageMixin, FormView):
    form_class = ResetForm
    template_name = "elicitation/accounts/reset_password.html"
    extra_context = {"obstacle": obstacle}
    success_url = reverse_lazy("sign_in")
    success_message = _("If that address has an account, a link is on its way. It lasts an hour.")

    def form_valid(self, form: ResetForm) -> HttpResponse:
        queue_reset(form.cleaned_data["email"])
        return super().form_valid(form)


class ChoosePasswordView(SuccessMessageMixin, auth_views.PasswordResetConfirmView):
    template_name = "elicitation/accounts/choose_password.html"
    success_url = reverse_lazy("sign_in")
    success_message = _("Your password is changed. Sign in with it.")


class AccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["email", "name"]  # Django puts the cursor in the email address.


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The email address or the password is wrong."),
    }


sign_in = auth_views.LoginView.as_view(
    form_class=SignInForm, template_name="elicitation/sign_in.html"
)


@never_cache
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not authentication.opens_first_account(token):
        raise Http404
    form = AccountForm(posted(request))
    if form.is_valid():
        sign_in_new_account(request, form.save())
        return redirect("home")
    return render(request, "elicitation/first_account.html", {"form": form})


@never_cache
def demo_sign_in(request: HttpRequest, token: str) -> HttpResponse:
    if (account := authentication.read_demo_link(token)) is None:
        raise Http404
    email, name = account
    if request.method != "POST":
        return render(request, "elicitation/demo_sign_in.html", {"name": name})
    user = get_object_or_404(User, is_demo=True, email=email)
    sign_in_to_demo(request, user)
    theirs = user.memberships.filter(role=Membership.Role.FACILITATOR).values("study")
    if live := Round.objects.workshops().filter(study__in=theirs, state=State.OPEN).first():
        return redirect("workshop_control", live.study_id, live.pk)
    first = user.memberships.order_by("pk").first()
    return redirect(first.study if first else "home")
