import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from typing import Any

from bnbuild.files.formats import read_network
from bnbuild.management.arguments import add_network_argument, typed_name
from bnbuild.management.panel import add_panel_arguments, within
from bnbuild.maths.rehearsal.people import MILD
from bnbuild.maths.rehearsal.run import rehearse
from bnbuild.maths.rehearsal.setting_up import roles_in
from bnbuild.maths.rehearsal.truths import with_commonest_as_normal
from elicitation.management.base import FileCommand
from elicitation.maths.names import Names

FAULTS = {
    "noise": (MILD.noise, 5, "the SD of each person's error in a state's log share"),
    "bias": (0.0, 5, "the same, of an error that the whole panel shares"),
    "dropout": (0.0, 1, "the proportion of the panel who leave part-way"),
}


class Command(FileCommand):
    help = "Measure how well a simulated panel recovers a network."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        add_panel_arguments(parser)
        parser.add_argument(
            "--target",
            nargs="+",
            action="extend",
            default=[],
            type=typed_name,
            metavar="VARIABLE",
            help="whose error is measured, given all the other variables",
        )
        parser.add_argument(
            "--in-turn",
            action="store_true",
            help="each panellist finishes before the next starts, instead of in batches",
        )
        for name, (default, most, words) in FAULTS.items():
            parser.add_argument(
                f"--{name}",
                default=default,
                type=within(float, 0, most),
                metavar="X",
                help=f"{words}; by default, {default:g}",
            )

    def handle(self, *args: Any, **options: Any) -> None:
        network = read_network(options["network"])
        names = Names(network.names)
        targets, observed = roles_in(network, sorted({names[t] for t in options["target"]}))
        asked = {key: options[key] for key in ("panel", "per_person", "seed", "in_turn", *FAULTS)}
        people = replace(MILD, noise=asked["noise"], shared_noise=asked["bias"])
        rest = {key: value for key, value in asked.items() if key not in ("noise", "bias")}
        network = with_commonest_as_normal(network)
        result = rehearse(network, targets=targets, observed=observed, people=people, **rest)
        if result.error is None:
            self.stderr.write("This panel gives too few answers to determine the network.")
        report = asked | {"targets": targets} | asdict(result)
        self.stdout.write(json.dumps(report, indent=2, ensure_ascii=False))
