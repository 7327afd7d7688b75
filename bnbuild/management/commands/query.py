from argparse import ArgumentParser
from typing import Any

from bnbuild.management.arguments import (
    VALUE_COUNTS,
    add_case_arguments,
    add_intervals_argument,
    read_case,
    shielded,
)
from bnbuild.maths.inference import Engine, encode, query
from bnbuild.maths.inference.intervals import intervals
from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand


class Command(FileCommand):
    help = "Print the probability of every unobserved variable's states, given some findings."

    def run_from_argv(self, argv: list[str]) -> None:
        super().run_from_argv(shielded(argv, VALUE_COUNTS))

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_case_arguments(parser)
        add_intervals_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        network, draws, evidence = read_case(options)
        engine, header = Engine(network), ["variable", "state", "probability"]
        posteriors = query(engine, evidence)
        rows = [[name, *cell] for name, states in posteriors.items() for cell in states.items()]
        if draws:
            header += ["low", "high"]
            ends = intervals(engine, encode(network, [evidence]), list(posteriors), draws)
            pairs = (pair for name in posteriors for pair in ends[name][0].tolist())
            rows = [row + pair for row, pair in zip(rows, pairs, strict=True)]
        self.stdout.write(csv_text(header, rows))
