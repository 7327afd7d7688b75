"""What a password must be, and what follows a new one, whichever page or command set it."""

from axes.utils import reset
from django.contrib.auth.password_validation import MinimumLengthValidator
from knox.models import AuthToken

from elicitation.models import User
from elicitation.people.accounts.sign_in import throttle_key


class PasswordRules(MinimumLengthValidator):
    def password_changed(self, password: str, user: User) -> None:
        # Whoever knew the old password could have made API tokens.
        AuthToken.objects.filter(user=user).delete()
        reset(username=throttle_key(user.email))
