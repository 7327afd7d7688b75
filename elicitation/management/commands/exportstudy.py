from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command

from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_study
from elicitation.files.output import write_one
from elicitation.management.base import FileCommand
from elicitation.models import Study


class Command(FileCommand):
    help = "Write a study on this site as an anonymised, zipped study folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="its number, or its title")
        parser.add_argument("--out", required=True, type=Path, metavar="ZIP", help="file to write")

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        wanted, studies = options["study"], list(Study.objects.order_by("pk"))
        found = [s for s in studies if wanted.casefold() in (str(s.pk), s.title.casefold())]
        if len(found) != 1:
            listed = "; ".join(f"{study.pk} ({study.title})" for study in studies) or "none"
            raise InputError(f"“{wanted}” does not name one study. The site's studies: {listed}.")
        write_one(options["out"], export_study(study=found[0], by=None))
        self.stderr.write(f"Wrote {options['out']}.", style_func=str)
