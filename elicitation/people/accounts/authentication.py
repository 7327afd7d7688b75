"""How a team member signs in: by password, or by a link that `serve` prints."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from axes.utils import reset
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.password_validation import MinimumLengthValidator
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import salted_hmac
from knox.models import AuthToken

from elicitation.config.logs import TOKEN_PATH
from elicitation.models import User

LIFETIME = timedelta(days=7)
Handler = Callable[[HttpRequest], HttpResponse]


def needs_first_account() -> bool:
    return not User.objects.filter(is_demo=False).exists()


def first_account_path() -> str:
    """Only whoever can read the server's output can claim a new site."""
    return reverse("first_account", args=[signing.dumps("first", salt="first account")])


def opens_first_account(token: str) -> bool:
    return _read(token, "first account") is not None and needs_first_account()


def demo_path(user: User) -> str:
    """It holds no id, so it can be printed before the account is stored."""
    token = signing.dumps([user.email, user.name], salt="demo account")
    return reverse("demo_sign_in", args=[token])


def read_demo_link(token: str) -> list[str] | None:
    """The account's address and name."""
    return _read(token, "demo account") if settings.DEMO else None


def _read(token: str, salt: str) -> Any:
    try:
        return signing.loads(token, salt=salt, max_age=LIFETIME)
    except signing.BadSignature:
        return None


class DemoBackend(BaseBackend):
    """A session begun in the demo is nobody's when the same data is served for real."""

    def get_user(self, user_id: Any) -> User | None:
        return User.objects.filter(is_demo=True, pk=user_id).first() if settings.DEMO else None


def sign_in_to_demo(request: HttpRequest, user: User) -> None:
    login(request, user, "elicitation.people.accounts.authentication.DemoBackend")


def sign_in_new_account(request: HttpRequest, user: User) -> None:
    login(request, user, "django.contrib.auth.backends.ModelBackend")


def throttled_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    return throttle_key(str((credentials or request.POST).get("username") or ""))


def throttle_key(email: str) -> str:
    """The same in any letter case, and hashed, because people type passwords in the wrong box."""
    return salted_hmac("sign-in", email.upper(), algorithm="sha256").hexdigest()


def token_free_referrers(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if TOKEN_PATH.match(request.path):
            # With no-referrer, browsers post forms from a null origin, which fails the CSRF check.
            response["Referrer-Policy"] = "strict-origin"
        return response

    return respond


class PasswordRules(MinimumLengthValidator):
    def password_changed(self, password: str, user: User) -> None:
        # Whoever knew the old password could have made API tokens.
        AuthToken.objects.filter(user=user).delete()
        reset(username=throttle_key(user.email))
