import pickle
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
import numpy as np

from bnbuild.management.arguments import (
    add_intervals_argument,
    add_network_argument,
    add_targets_argument,
    read_network_argument,
    shielded,
)
from bnbuild.maths.inference import Engine, Posteriors, conflicts, describe_conflict
from bnbuild.maths.inference.intervals import intervals
from bnbuild.maths.network import FloatArray, Network
from elicitation.files.output import csv_text
from elicitation.files.tables import MAX_PROBLEMS
from elicitation.management.base import FileCommand
from elicitation.maths.names import Names
from validation.files.cases import Cases
from validation.management.arguments import add_cases_arguments, case_blocks_from

PATIENTS_PER_WRITE = 1000


class Command(FileCommand):
    help = "Print the probability of each target's states for every patient in a file."

    def run_from_argv(self, argv: list[str]) -> None:
        super().run_from_argv(shielded(argv, {"--target": 1}))

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        add_cases_arguments(parser)
        add_intervals_argument(parser)
        add_targets_argument(
            parser, "the variables to score; their own columns are never evidence", required=True
        )

    def execute(self, *args: Any, **options: Any) -> None:
        self._destination = options.get("stdout") or sys.stdout
        super().execute(*args, **options)

    def handle(self, *args: Any, **options: Any) -> None:
        network, draws = read_network_argument(options)
        variables = Names(network.names)
        targets = list(dict.fromkeys(variables[typed] for typed in options["target"]))
        blocks = _checked(case_blocks_from(options, network, withheld=targets), self.stderr.write)
        engine, first = Engine(network), 0
        # A later block may yet be too dense, and the output is too long to hold back in memory.
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as held:
            numbers = ("probability", "low", "high") if draws else ("probability",)
            held.write(csv_text(("row", "variable", "state", *numbers), ()))
            for cases in blocks:
                findings = cases.findings.astype(np.int32)
                posteriors = engine.posteriors(findings, targets)
                ends = intervals(engine, findings, targets, draws) if draws else {}
                held.writelines(_output(network, posteriors, ends, first))
                for note in _impossible(network, cases, posteriors, first):
                    self.stderr.write(note)
                first += len(findings)
            held.seek(0)
            shutil.copyfileobj(held, self._destination)


def _checked(blocks: Iterator[Cases], note: Callable[[str], object]) -> Iterator[Cases]:
    """The blocks wait on disk until all are read, so that a bad row is found before any work."""
    with tempfile.TemporaryFile() as waiting:
        blank, listed = 0, list[int]()
        for cases in blocks:
            pickle.dump(cases, waiting)
            blank += len(cases.blank_rows)
            listed = [*listed, *cases.blank_rows][:MAX_PROBLEMS]
        if unused := cases.unused_note():
            note(unused)
        for row in listed:
            note(f"{cases.file}, row {row}: Every cell is blank, so this patient has no findings.")
        if more := blank - len(listed):
            note(f"{cases.file}: Further blank rows: {more:,}.")
        end = waiting.tell()
        waiting.seek(0)
        while waiting.tell() < end:
            if (cases := pickle.load(waiting)).file_rows:
                yield cases


def _impossible(
    network: Network, cases: Cases, posteriors: Posteriors, first: int
) -> Iterator[str]:
    if not (impossible := np.flatnonzero(~posteriors.possible).tolist()):
        return
    findings = cases.findings[impossible].astype(np.int32)
    for index, conflict in zip(impossible, conflicts(network, findings), strict=True):
        yield (
            f"{cases.file}, row {cases.file_rows[index]}: {describe_conflict(conflict)} "
            f"The result for row {first + index + 1} of the patients is left blank."
        )


def _output(
    network: Network, posteriors: Posteriors, ends: dict[str, FloatArray], first: int
) -> Iterator[str]:
    """Names are quoted once, in a template for a patient's lines."""
    labels = [
        csv_text((name, state), ()).removesuffix("\n").replace("%", "%%")
        for name in posteriors.marginals
        for state in network[name].states
    ]
    width = 3 if ends else 1
    filled = [f",{label}{',%s' * width}\n" for label in labels]
    blank = [f",{label}{',%.0s' * width}\n" for label in labels]
    columns = [
        np.dstack([values, ends[name]]).reshape(len(values), -1) if ends else values
        for name, values in posteriors.marginals.items()
    ]
    possible = posteriors.possible.tolist()
    for start in range(0, len(possible), PATIENTS_PER_WRITE):
        block = np.hstack([values[start:][:PATIENTS_PER_WRITE] for values in columns])
        template = "".join(
            str(first + index + 1).join(["", *(filled if possible[index] else blank)])
            for index in range(start, start + len(block))
        )
        yield template % tuple(_figures(block.ravel()))


def _figures(values: FloatArray) -> list[str]:
    """To 15 significant digits. Python's own formatting takes several times as long."""
    scale = 10 ** (14 - np.floor(np.log10(np.maximum(values, 1e-294))))
    listed = msgspec.json.encode((np.rint(values * scale) / scale).tolist()).decode()
    return f"{listed[1:-1]},".replace(".0,", ",").split(",")[:-1]
