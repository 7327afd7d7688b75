"""What the commands that work on files share."""

import io
import os
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from elicitation.errors import InputError
from elicitation.files.notes import notes_to


class FileCommand(BaseCommand):
    """Output is held back until `handle` ends, so a failure prints nothing but its message."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> None:
        destination = options.get("stdout") or sys.stdout
        for stream in (destination, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        held = io.StringIO()
        try:
            with notes_to(lambda sentence: self.stderr.write(sentence, str)):
                super().execute(*args, **options | {"stdout": held})
            destination.write(held.getvalue())
            destination.flush()
        except InputError as error:
            raise CommandError(str(error)) from error
        except BrokenPipeError:
            # `| head` has read enough. Python would complain when it flushes again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), destination.fileno())
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}.") from error
