from argparse import ArgumentParser, FileType
from typing import Any

from elicitation.hosting.database import restore
from elicitation.management.base import FileCommand


class Command(FileCommand):
    help = "Fill an empty database from a backup, and bring it up to date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=FileType("rb"), metavar="FILE", help="a backup, or - for standard input"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"] as file:
            restore(file)
        self.stderr.write("Restored. Start the site with `delphinet serve`.", style_func=str)
