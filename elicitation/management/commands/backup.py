from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from elicitation.hosting.database import back_up
from elicitation.management.base import FileCommand


class Command(FileCommand):
    help = "Copy the site's whole database to a file. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new file to write")

    def handle(self, *args: Any, **options: Any) -> None:
        back_up(options["file"])
        news = (
            f"Wrote {options['file']}. It links names to answers, so keep it from the study team."
        )
        self.stderr.write(news, style_func=str)
