"""The sign-in links that `serve` prints for the team."""

from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.urls import reverse

from elicitation.models import User

LIFETIME = timedelta(days=7)


def needs_first_account() -> bool:
    return not User.objects.filter(is_demo=False).exists()


def first_account_path() -> str:
    """Only whoever can read the server's output can claim a new site."""
    return reverse("first_account", args=[signing.dumps("first", salt="first account")])


def opens_first_account(token: str) -> bool:
    return _read(token, "first account") is not None and needs_first_account()


def demo_path(user: User) -> str:
    return reverse("demo_sign_in", args=[signing.dumps(user.pk, salt="demo")])


def demo_user(token: str) -> User | None:
    if not settings.DEMO:
        return None
    return User.objects.filter(is_demo=True, pk=_read(token, "demo") or 0).first()


def _read(token: str, salt: str) -> int | str | None:
    try:
        return signing.loads(token, salt=salt, max_age=LIFETIME)
    except signing.BadSignature:
        return None
