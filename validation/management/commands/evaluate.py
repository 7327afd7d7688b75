import json
import math
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bnbuild.files.opening import open_network
from bnbuild.management.arguments import shielded, typed_name
from bnbuild.maths.network import FloatArray
from bnbuild.maths.states import find_state, unknown_state
from elicitation.errors import InputError
from elicitation.management.base import FileCommand
from elicitation.maths.names import Names
from validation.files.cases import read_outcome, read_score
from validation.management.arguments import add_cases_arguments, cases_to_analyse
from validation.maths.accuracy.evaluation import Metrics, check_proportion, evaluate
from validation.maths.accuracy.predictions import ExistingScore, assess

Options = Mapping[str, Any]


class Command(FileCommand):
    help = "Print how accurate a network, or an existing score, is on a file of patients."

    def run_from_argv(self, argv: list[str]) -> None:
        super().run_from_argv(shielded(argv, {"--target": 1, "--state": 1, "--score": 1}))

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("network", metavar="NETWORK", nargs="?", help="leave it out with --score")
        add_cases_arguments(parser)
        add("--target", type=typed_name, required=True, help="the recorded diagnosis")
        add("--state", type=typed_name, required=True, help="the state that means they have it")
        add("--score", type=typed_name, metavar="COLUMN", help="test this in place of a network")
        add("--cutoff", type=number, metavar="C", help="positive from here up (default: Youden's)")
        add("--compare", type=typed_name, metavar="COLUMN", help="another score to set beside it")
        add("--compare-cutoff", type=number, metavar="C", help="that score's cut-off")
        several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
        add("--prevalence", type=number, metavar="P", help="proportions elsewhere", **several)
        add("--withhold", type=typed_name, metavar="VARIABLE", help="not evidence", **several)

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["network"]) == bool(options["score"]):
            raise InputError("Give either NETWORK and CASES, or CASES and --score.")
        if options["compare_cutoff"] is not None and not options["compare"]:
            raise InputError("--compare-cutoff needs --compare.")
        for prevalence in options["prevalence"]:
            check_proportion("Prevalence", prevalence)
        figures = self._network(options) if options["network"] else self._score(options)
        for cause, count in figures["left_out"].items():
            if count:
                self.stderr.write(f"Patients left out ({cause.replace('_', ' ')}): {count}.")
        self.stdout.write(json.dumps(figures, indent=2, ensure_ascii=False, allow_nan=False))

    def _network(self, options: Options) -> Metrics:
        network = open_network(options["network"])
        names = Names(network.names)
        target, withheld = network[names[options["target"]]], options["withhold"]
        if (state := find_state(target, options["state"])) is None:
            raise InputError(unknown_state(target, options["state"]))
        if options["cutoff"] is not None:
            check_proportion("A network's cut-off", options["cutoff"])
        cases = cases_to_analyse(options, network)
        if note := cases.unused_note(apart_from=options["compare"] or ""):
            self.stderr.write(note)
        if not np.any(cases.findings[:, network.names.index(target.name)] >= 0):
            raise InputError(f"{cases.file}: “{target.name}” is not recorded for any patient.")
        return assess(
            network,
            cases.findings,
            target.name,
            target.states[state],
            cutoff=options["cutoff"],
            prevalences=options["prevalence"],
            withheld=[names[typed] for typed in withheld],
            existing=_compared(options, cases.file_rows, cases.scores),
        )

    def _score(self, options: Options) -> Metrics:
        if options["mapping"] or options["withhold"]:
            raise InputError(
                "--mapping and --withhold need a network. Name the file's own columns."
            )
        rows, outcome, others = read_outcome(options["cases"], options["target"], options["state"])
        scores = read_score(options["cases"], options["score"], rows)
        recorded = ~np.isnan(outcome)
        used = recorded & ~np.isnan(scores)
        truth = outcome[used] == 1
        figures = {name: options[name] for name in ("score", "target", "state")} | {
            "counted_as_absent": others,
            "left_out": {
                "no_outcome": (~recorded).sum().item(),
                "no_score": (recorded & ~used).sum().item(),
            },
            **evaluate(scores[used], truth, options["cutoff"], options["prevalence"]),
        }
        if other := _compared(options, rows, {}):
            figures["compared"] = other.beside(scores[used], truth, used)
        return figures


def number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _compared(
    options: Options, rows: Sequence[int], mapped: Mapping[str, FloatArray]
) -> ExistingScore | None:
    if not (name := options["compare"]):
        return None
    values = mapped[name] if name in mapped else read_score(options["cases"], name, rows)
    return ExistingScore(name, values, options["compare_cutoff"])
