"""Take 100,000 patients by 50 variables through `evaluate` and `testlinks`, beside pgmpy.

Run it with `python -m benchmarks.patients`. It fails if the two commands take a minute of
processor time together, or either takes 1 GB.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.inference_inputs import three_layers
from bnbuild.files.formats import WRITERS
from bnbuild.maths.network import Network
from bnbuild.maths.sampling import sample_patients
from elicitation.files.output import csv_text

PATIENTS, VARIABLES, MISSING = 100_000, 50, 0.05
SECONDS, MEGABYTES = 60, 1000
PEER = """
import sys, pandas
from pgmpy.structure_score import BDeu
from bnbuild.files.formats import read_network
network, frame = read_network(sys.argv[1]), pandas.read_csv(sys.argv[2], dtype="category")
for node in network.nodes:
    score = BDeu(frame[[*node.parents, node.name]].dropna(), equivalent_sample_size=1)
    whole = score.local_score(node.name, node.parents)
    for cause in node.parents:
        print(whole - score.local_score(node.name, tuple(p for p in node.parents if p != cause)))
"""


def write_inputs(folder: Path) -> list[str]:
    network, rng = Network(three_layers().nodes[:VARIABLES]), np.random.default_rng(0)
    findings = sample_patients(network, PATIENTS, rng).astype(np.int8)
    for column in findings.T:
        column[rng.random(PATIENTS) < MISSING] = 2
    rows = ([("no", "yes", "")[state] for state in row.tolist()] for row in findings)
    (folder / "cases.csv").write_text(csv_text(network.names, rows), "utf-8")
    (folder / "tables.csv").write_text(WRITERS["tables.csv"](network), encoding="utf-8")
    return [str(folder / "tables.csv"), str(folder / "cases.csv")]


def measured(label: str, *arguments: str) -> tuple[float, float]:
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed.")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"| {label} | {seconds:.1f} | {megabytes:.0f} |", flush=True)
    return seconds, megabytes


if __name__ == "__main__":
    manage = str(Path(__file__).parents[1] / "manage.py")
    with tempfile.TemporaryDirectory() as folder:
        files = write_inputs(Path(folder))
        target = ["--target", "judgement0", "--state", "yes"]
        print("| command | processor time (s) | memory (MB) |\n|---|---|---|")
        runs = [
            measured("`evaluate`", manage, "evaluate", *files, *target),
            measured("`testlinks`", manage, "testlinks", *files),
        ]
        measured("pgmpy: each link's BDeu alone", "-c", PEER, *files)
    if sum(seconds for seconds, _ in runs) >= SECONDS or max(mb for _, mb in runs) >= MEGABYTES:
        sys.exit(f"The commands took {SECONDS} s together, or one took {MEGABYTES} MB.")
