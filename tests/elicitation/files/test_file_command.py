import io

import pytest
from django.core.management import CommandError, call_command

from elicitation.errors import InputError
from elicitation.management.base import FileCommand


def command(failure=None):
    class Command(FileCommand):
        def handle(self, *args, **options):
            self.stdout.write("≥ 6 weeks")
            if failure:
                raise failure

    return Command()


@pytest.mark.parametrize(
    ("failure", "message"),
    [(InputError("Row 2: no."), "Row 2: no"), (OSError(28, "Disk full", "out"), "out: Disk full")],
)
def test_a_failure_gives_its_message_and_no_partial_output(failure, message):
    with pytest.raises(CommandError, match=message):
        call_command(command(failure), stdout=(out := io.StringIO()))
    assert out.getvalue() == ""


def test_output_is_utf8_under_any_locale():
    call_command(command(), stdout=(out := io.TextIOWrapper(io.BytesIO(), "ascii")))
    assert out.buffer.getvalue().decode() == "≥ 6 weeks\n"
