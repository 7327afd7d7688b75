import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from bnbuild.files.opening import open_network
from bnbuild.management.arguments import add_network_argument
from elicitation.files.folder import StudyFolder
from elicitation.management.base import FileCommand
from validation.files.judged import judge_network


class Command(FileCommand):
    help = "Print, as JSON, whether a network passes stage 4, and how it does on each condition."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        parser.add_argument(
            "study", metavar="STUDY", help="a folder or zip with scenarios.csv and judgements.csv"
        )
        parser.add_argument("--round", type=int, metavar="N", help="by default, the last")

    def handle(self, *args: Any, **options: Any) -> None:
        folder = StudyFolder(Path(options["study"]))
        judged = judge_network(open_network(options["network"]), folder, options["round"])
        found = judged.assessment
        figures = {
            "passed": found.overall.passed,
            "round": judged.number,
            "validators": judged.validators,
            "criteria": found.criteria,
            "conditions": found.conditions,
            "overall": found.overall,
            "baseline": found.baseline,
            "scenarios": [{"title": t, "variables": each} for t, each in judged.compared.items()],
        }
        self.stdout.write(json.dumps(msgspec.to_builtins(figures), indent=2, ensure_ascii=False))
