"""Changing a password, and replacing a forgotten one."""

from django import forms
from django.contrib.auth import views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpResponse
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from elicitation.people.mail.availability import obstacle
from elicitation.people.mail.outbox import queue_reset


class ChangePasswordView(SuccessMessageMixin, views.PasswordChangeView):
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


class ChoosePasswordView(SuccessMessageMixin, views.PasswordResetConfirmView):
    template_name = "elicitation/accounts/choose_password.html"
    success_url = reverse_lazy("sign_in")
    success_message = _("Your password is changed. Sign in with it.")
