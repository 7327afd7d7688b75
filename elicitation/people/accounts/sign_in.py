"""How a browser becomes a team member's."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.backends import BaseBackend
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from elicitation.models import User


class DemoBackend(BaseBackend):
    """A session begun in the demo is nobody's when the same data is served for real."""

    def get_user(self, user_id: Any) -> User | None:
        return User.objects.filter(is_demo=True, pk=user_id).first() if settings.DEMO else None


def sign_in_to_demo(request: HttpRequest, user: User) -> None:
    login(request, user, "elicitation.people.accounts.sign_in.DemoBackend")


def sign_in_new_account(request: HttpRequest, user: User) -> None:
    login(request, user, "django.contrib.auth.backends.ModelBackend")


def throttled_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    return throttle_key(str((credentials or request.POST).get("username") or ""))


def throttle_key(email: str) -> str:
    """The same in any letter case, and hashed, because people type passwords in the wrong box."""
    return salted_hmac("sign-in", email.upper(), algorithm="sha256").hexdigest()
