import json
from argparse import ArgumentParser
from typing import Any

from bnbuild.files.opening import open_network
from bnbuild.management.arguments import shielded, typed_name
from elicitation.errors import InputError
from elicitation.management.base import FileCommand
from validation.files.mapping import read_mapping
from validation.files.triage import triage
from validation.files.triage_table import read_mentions
from validation.management.arguments import add_cases_arguments


class Command(FileCommand):
    help = "Print how well kNN, SVM and MLP learn a column of a table of patients."

    def run_from_argv(self, argv: list[str]) -> None:
        super().run_from_argv(shielded(argv, {"--target": 1, "--id": 1}))

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add_cases_arguments(parser)
        add("--target", type=typed_name, required=True, metavar="COLUMN", help="what to predict")
        add("--letters", metavar="FEATURES", help="what the letters command printed")
        add(
            "--id", type=typed_name, metavar="COLUMN", help="patients' ids (default: patient or id)"
        )
        add("--network", metavar="NETWORK", help="test it on the same held-out patients")
        add("--seed", type=int, default=0, metavar="S", help="for the split and the models")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["mapping"] and not options["network"]:
            raise InputError("--mapping needs --network.")
        network = open_network(options["network"]) if options["network"] else None
        figures = triage(
            options["cases"],
            options["target"],
            id_column=options["id"] or "",
            mentions=read_mentions(options["letters"]) if options["letters"] else None,
            network=network,
            rules=read_mapping(options["mapping"], network)
            if network and options["mapping"]
            else (),
            seed=options["seed"],
            progress=lambda done, total: self.stderr.write(f"Step {done} of {total}."),
        )
        self.stdout.write(json.dumps(figures, indent=2, ensure_ascii=False, allow_nan=False))
