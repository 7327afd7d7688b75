from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bnbuild.files.formats import WRITERS
from bnbuild.files.opening import open_network
from bnbuild.management.arguments import add_network_argument
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.files.output import write_one
from elicitation.management.base import FileCommand

BY_EXTENSION = {Path(name).suffix: write for name, write in WRITERS.items() if name != "names.csv"}


def writer_for(out: Path) -> Callable[[Network], str]:
    if (write := BY_EXTENSION.get(out.suffix.lower())) is None:
        raise InputError(f"{out}: The name must end in one of {', '.join(BY_EXTENSION)}.")
    return write


class Command(FileCommand):
    help = "Write a network in the format of OUT's extension."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        parser.add_argument("out", type=Path, metavar="OUT", help=", ".join(BY_EXTENSION))

    def handle(self, *args: Any, **options: Any) -> None:
        out = Path(options["out"])
        write = writer_for(out)
        text = write(open_network(options["network"]))
        write_one(out, text.encode(), inputs=[options["network"]])
