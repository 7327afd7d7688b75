import math
from argparse import ArgumentParser
from typing import Any

from bnbuild.management.arguments import (
    VALUE_COUNTS,
    add_case_arguments,
    read_case,
    shielded,
    typed_name,
)
from bnbuild.maths.inference import Engine
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from elicitation.maths.names import Names
from validation.maths.explanation import support


class Command(FileCommand):
    help = "Print how far each finding supports each state of a target, alone and given the others."

    def run_from_argv(self, argv: list[str]) -> None:
        super().run_from_argv(shielded(argv, VALUE_COUNTS | {"--target": 1}))

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_case_arguments(parser)
        parser.add_argument(
            "--target",
            required=True,
            type=typed_name,
            metavar="VARIABLE",
            help="the variable to explain",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        network, _, evidence = read_case(options)
        target = Names(network.names)[options["target"]]
        if target in evidence:
            raise InputError(f"“{target}” is the target, so it cannot also be a finding.")
        found = support(Engine(network), evidence, [target])
        tables = found.alone[target], found.given_others[target]
        rows = (
            (finding, state, *(_cell(table[row, column]) for table in tables))
            for row, finding in enumerate(found.findings)
            for column, state in enumerate(network[target].states)
        )
        self.stdout.write(csv_text(("finding", "state", "support", "support_given_others"), rows))


def _cell(support: float) -> float | None:
    return None if math.isnan(support) else support
