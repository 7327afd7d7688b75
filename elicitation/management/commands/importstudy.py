from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command

from elicitation.errors import InputError
from elicitation.exchange.transfer.importing import import_study
from elicitation.management.base import FileCommand
from elicitation.models import User


class Command(FileCommand):
    help = "Make a new study on this site from a study folder, and print its number."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="a study folder, or a zip of one")
        parser.add_argument(
            "--owner", metavar="EMAIL", help="whose it will be; not needed with only one account"
        )

    def handle(self, *args: Any, **options: Any) -> str:
        call_command("migrate", verbosity=0)
        return f"{import_study(source=options['study'], by=_owner(options['owner'])).pk}\n"


def _owner(email: str | None) -> User:
    accounts = User.objects.filter(is_active=True)
    found = accounts.filter(email__iexact=email) if email else accounts.filter(is_demo=False)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError("The site has several accounts. Choose one with --owner EMAIL.")
    raise InputError(
        f"No account has the address {email}."
        if email and accounts
        else "The site has no account to own the study. Run `delphinet serve` and make one first."
    )
