from argparse import ArgumentParser
from typing import Any

from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from validation.maths.accuracy.evaluation import outcomes


class Command(FileCommand):
    help = "Print a test's predictive values at each prevalence. All are proportions, such as 0.76."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--sensitivity", type=float, required=True, metavar="X")
        parser.add_argument("--specificity", type=float, required=True, metavar="Y")
        parser.add_argument(
            "--prevalence", type=float, required=True, nargs="+", action="extend", metavar="P"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        test = options["sensitivity"], options["specificity"]
        shares = [(p, outcomes(*test, p)) for p in options["prevalence"]]
        rows = [(p, each.ppv, each.npv) for p, each in shares]
        self.stdout.write(csv_text(("prevalence", "ppv", "npv"), rows))
