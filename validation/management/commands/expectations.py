from argparse import ArgumentParser
from typing import Any

from bnbuild.files.opening import open_network
from bnbuild.management.arguments import add_network_argument
from bnbuild.maths.inference import Engine
from elicitation.files.notes import note
from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from validation.files.expectations import read_expectations
from validation.maths.expectations import check


class Command(FileCommand):
    help = "Print the probability that each expectation is about, and whether it is met."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        parser.add_argument("file", metavar="FILE", help="expectations, as CSV or XLSX")

    def handle(self, *args: Any, **options: Any) -> None:
        engine = Engine(open_network(options["network"]))
        claims = read_expectations(options["file"], engine.network)
        checks = [check(engine, claim) for claim in claims]
        for each in checks:
            if each.problems:
                note(f"“{each.claim.name}” cannot be checked. {' '.join(each.problems)}")
        rows = ((each.claim.name, each.probability, "yes" if each.met else "no") for each in checks)
        self.stdout.write(csv_text(("expectation", "probability", "met"), rows))
