import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from typing import Any

from bnbuild.files.opening import open_network
from bnbuild.management.arguments import (
    add_network_argument,
    add_panel_arguments,
    add_targets_argument,
    within,
)
from bnbuild.maths.rehearsal.run import rehearse
from bnbuild.maths.rehearsal.simulation import MILD, PEOPLE, roles_in
from elicitation.errors import InputError
from elicitation.management.base import FileCommand
from elicitation.maths.names import Names

MILD_OPTIONS = {
    "noise": f"the SD of each person's error in a state's log share; by default, {MILD.noise}",
    "bias": "the same, of an error that the whole panel shares; by default, 0",
}


class Command(FileCommand):
    help = "Measure how well a simulated panel recovers a network."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        add_panel_arguments(parser)
        add_targets_argument(parser, "whose error is measured, given all the other variables")
        parser.add_argument(
            "--in-turn",
            action="store_true",
            help="each panellist finishes before the next starts, instead of in batches",
        )
        parser.add_argument(
            "--dropout",
            default=0.0,
            type=within(float, 0, 1),
            metavar="X",
            help="the proportion of the panel who leave part-way; by default, 0",
        )
        parser.add_argument(
            "--people",
            choices=PEOPLE,
            help="human (the default) differ as real people do, biased also share a bias, "
            "and mild are all alike",
        )
        for name, words in MILD_OPTIONS.items():
            parser.add_argument(
                f"--{name}",
                type=within(float, 0, 5),
                metavar="X",
                help=f"{words}. It implies --people mild",
            )

    def handle(self, *args: Any, **options: Any) -> None:
        network = open_network(options["network"])
        names = Names(network.names)
        targets, observed = roles_in(network, sorted({names[t] for t in options["target"]}))
        asked = {key: options[key] for key in ("panel", "per_person", "seed", "in_turn", "dropout")}
        noise, bias = options["noise"], options["bias"]
        adjusted = noise is not None or bias is not None
        kind = options["people"] or ("mild" if adjusted else "human")
        if adjusted and kind != "mild":
            raise InputError(f"--noise and --bias are for --people mild, not {kind}.")
        people = PEOPLE[kind]
        if adjusted:
            people = replace(
                MILD, noise=MILD.noise if noise is None else noise, shared_noise=bias or 0.0
            )
        result = rehearse(network, targets=targets, observed=observed, people=people, **asked)
        asked |= {"people": kind, "noise": people.noise, "bias": people.shared_noise}
        if result.error is None:
            self.stderr.write("This panel gives too few answers to determine the network.")
        report = asked | {"targets": targets} | asdict(result)
        self.stdout.write(json.dumps(report, indent=2, ensure_ascii=False))
