from argparse import ArgumentParser
from dataclasses import astuple, fields
from typing import Any

from bnbuild.files.opening import open_network
from bnbuild.management.arguments import add_network_argument
from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from validation.management.arguments import add_cases_arguments, cases_to_analyse
from validation.maths.evidence.counts import PatientCounts
from validation.maths.evidence.links import LinkTest, additions_to, links_into


class Command(FileCommand):
    help = "Print what a file of patients says of each link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        add_cases_arguments(parser)
        parser.add_argument(
            "--additions", action="store_true", help="also list the links that the data propose"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        network = open_network(options["network"])
        cases = cases_to_analyse(options, network)
        tally = PatientCounts(network, cases.findings)
        tests = [test for node in network.nodes for test in links_into(node, tally)]
        if options["additions"]:
            added = (test for node in network.nodes for test in additions_to(node, tally))
            tests += [test for test in added if test.verdict == "proposed"]
        if note := cases.unused_note():
            self.stderr.write(note)
        header = [field.name for field in fields(LinkTest)]
        self.stdout.write(csv_text(header, map(astuple, tests)))
