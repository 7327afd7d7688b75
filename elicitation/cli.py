"""The `delphinet` command."""

import os
import sys
import textwrap
from importlib import import_module

import django
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, ManagementUtility, find_commands, load_command_class
from django.db import DatabaseError, OperationalError

from elicitation.config.data import DATA_DIR, make_data_dir
from elicitation.errors import InputError

HELP = """\
Delphinet turns a clinical panel's knowledge into a Bayesian network.

usage: delphinet COMMAND [options]

{commands}

`delphinet COMMAND --help` describes one command, and `delphinet --version` prints the version.
Django's commands, such as migrate and changepassword, work too: `delphinet help --commands`."""

DJANGO_OPTIONS = {
    *("--version", "--verbosity", "--settings", "--pythonpath"),
    *("--traceback", "--no-color", "--force-color"),
}

INSUFFICIENT_PRIVILEGE = "42501"  # PostgreSQL's code.


class Delphinet(ManagementUtility):
    """The stage apps' commands work on files alone, so they run without loading the site."""

    def execute(self) -> None:
        name = self.argv[1] if len(self.argv) > 1 else ""
        if app := commands_of(settings.STAGE_APPS).get(name):
            apps.populate([])  # Translations and templates then work, but no model does.
            command = load_command_class(app, name)
            command.suppressed_base_arguments = DJANGO_OPTIONS
            command.run_from_argv(self.argv)
        else:
            django.setup()
            super().execute()

    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        lines = (
            textwrap.fill(
                load_command_class(app, name).help,
                width=96,
                initial_indent=f"  {name:<13}",
                subsequent_indent=" " * 15,
            )
            for name, app in own_commands().items()
        )
        return HELP.format(commands="\n".join(lines))

    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        if subcommand in own_commands():
            command.suppressed_base_arguments = DJANGO_OPTIONS
        asks_for_help = self.argv[1] == "help" or {"-h", "--help"} & set(self.argv)
        if not asks_for_help:
            os.umask(0o077)  # The data folder may be one that other people can open.
            try:
                make_data_dir()
            except OSError as error:
                raise InputError(
                    f"Cannot make the data folder {DATA_DIR}: {error.strerror}. "
                    "Set DELPHINET_DATA to another."
                ) from error
        return command


def own_commands() -> dict[str, str]:
    """Each command's app, in the order of a study's stages."""
    return commands_of(["elicitation", *settings.STAGE_APPS])


def commands_of(packages: list[str]) -> dict[str, str]:
    return {
        name: app
        for app in packages
        for name in find_commands(f"{import_module(app).__path__[0]}/management")
    }


def _lacks_rights(error: BaseException | None) -> bool:
    """Since version 15, PostgreSQL lets only a database's owner make tables in it."""
    if error is None:
        return False
    return getattr(error, "pgcode", "") == INSUFFICIENT_PRIVILEGE or _lacks_rights(
        error.__context__
    )


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        from importlib.metadata import version  # Slow to import.

        print(f"delphinet {version('delphinet')}")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "elicitation.config.settings")
    try:
        Delphinet(["delphinet", *sys.argv[1:]]).execute()
    except (InputError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        if isinstance(error, OperationalError):
            sys.exit(f"Cannot use the database: {cause}")
        if _lacks_rights(error):
            sys.exit(
                f"Cannot use the database: {cause}. Make the user in DATABASE_URL its owner: "
                "ALTER DATABASE name OWNER TO user."
            )
        raise
    except KeyboardInterrupt:
        sys.exit(130)
