from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from elicitation.forms import posted
from elicitation.models import User
from elicitation.people.accounts import links
from elicitation.people.accounts.sign_in import sign_in_new_account, sign_in_to_demo


class AccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["email", "name"]  # Django puts the cursor in the email address.


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The email address or the password is wrong."),
    }


sign_in = LoginView.as_view(form_class=SignInForm, template_name="elicitation/sign_in.html")


@never_cache
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not links.opens_first_account(token):
        raise Http404
    form = AccountForm(posted(request))
    if form.is_valid():
        sign_in_new_account(request, form.save())
        return redirect("home")
    return render(request, "elicitation/first_account.html", {"form": form})


@never_cache
def demo_sign_in(request: HttpRequest, token: str) -> HttpResponse:
    user = links.demo_user(token)
    if user is None:
        raise Http404
    if request.method != "POST":
        return render(request, "elicitation/demo_sign_in.html", {"demo_user": user})
    sign_in_to_demo(request, user)
    return redirect(user.memberships.earliest("pk").study)
