from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from bnbuild.files.opening import open_network
from bnbuild.management.arguments import add_network_argument
from bnbuild.management.commands.convert import BY_EXTENSION, writer_for
from elicitation.files.output import write_one
from elicitation.management.base import FileCommand
from validation.management.arguments import add_cases_arguments, cases_to_analyse
from validation.maths.evidence.updating import update

MOST_NAMED = 20


class Command(FileCommand):
    help = "Blend a network's tables with a file of patients."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        add_cases_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, help=", ".join(BY_EXTENSION))
        parser.add_argument(
            "--worth",
            type=float,
            metavar="N",
            help="patients that each row is worth; 0 to count alone",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        write = writer_for(out := Path(options["out"]))
        network = open_network(options["network"])
        cases = cases_to_analyse(options, network)
        done = update(network, cases.findings, options["worth"])
        inputs = filter(None, (options[name] for name in ("network", "cases", "mapping")))
        write_one(out, write(done.network).encode(), inputs=inputs)
        self.stderr.write(f"Patients used: {done.used:,}.")
        if note := cases.unused_note():
            self.stderr.write(note)
        if done.impossible:
            rows = ", ".join(str(cases.file_rows[place]) for place in done.impossible[:MOST_NAMED])
            self.stderr.write(
                f"{cases.file}: Left out, as impossible in this network: "
                f"{len(done.impossible):,}, starting with rows {rows}."
            )
        if not done.converged:
            self.stderr.write("The figures were still moving at the last pass.")
