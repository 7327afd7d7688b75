"""Time exact inference and `score`, beside pyAgrum's LazyPropagation and pgmpy in the same run.

    python -m benchmarks.inference hepar2.bif alarm.bif urinary.csv example/tables.csv

A random three-layer network is always added. The targets are a network's judgement factors. All
times are processor times.
"""

import statistics
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum
from networkx import DiGraph, moral_graph
from networkx.algorithms.approximation import treewidth_min_fill_in

from benchmarks.build import pyagrum_copy
from benchmarks.inference_inputs import by_name, diagnoses, patients, patients_text, three_layers
from benchmarks.meter import DELPHINET, Metered, metered
from bnbuild.files.formats import read_network
from bnbuild.files.tables_csv import tables_csv_text
from bnbuild.maths.inference import UNOBSERVED, Engine, Findings
from bnbuild.maths.network import Network
from bnbuild.maths.pgmpy_model import pgmpy_posteriors, to_pgmpy

CASES, PATIENTS = 25, 10_000
SAMPLE = 200  # Of the patients, for pyAgrum.


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def lazy_posteriors(lazy: Any, case: Findings, targets: list[str]) -> list[Any]:
    lazy.setEvidence({i: state for i, state in enumerate(case.tolist()) if state != UNOBSERVED})
    lazy.makeInference()
    return [lazy.posterior(target) for target in targets]


def one_case(network: Network, targets: list[str], count: int) -> Iterator[str]:
    """Medians over cases with `count` findings. Cold makes a new engine, and warm keeps it."""
    copy, model, rng = pyagrum_copy(network), to_pgmpy(network), np.random.default_rng(0)
    engine, lazy, names = Engine(network), pyagrum.LazyPropagation(copy), list(network.names)
    times = []
    for case in patients(network, targets, CASES):
        case[rng.permutation(np.flatnonzero(case != UNOBSERVED))[count:]] = UNOBSERVED
        works = (
            lambda case: Engine(network).posteriors(case[None], names),
            lambda case: lazy_posteriors(pyagrum.LazyPropagation(copy), case, names),
            lambda case: engine.posteriors(case[None], names),
            lambda case: lazy_posteriors(lazy, case, names),
        )
        times.append([seconds(partial(work, case)) for work in works])
    medians = [1000 * statistics.median(column) for column in zip(*times, strict=True)]
    for ours, theirs in medians[:2], medians[2:]:
        yield f"{ours:.2f}, {theirs:.2f}: {theirs / ours:.1f}×"
    yield f"{1000 * seconds(lambda: pgmpy_posteriors(model, by_name(network, case), names)):.0f}"


def score(network: Network, targets: list[str], findings: Findings) -> Metered:
    with tempfile.TemporaryDirectory() as folder:
        tables, cases = Path(folder, "tables.csv"), Path(folder, "cases.csv")
        tables.write_text(tables_csv_text(network), encoding="utf-8", newline="")
        cases.write_text(patients_text(network, findings), encoding="utf-8", newline="")
        run = metered([DELPHINET, "score", tables, cases, "--target", *targets])
    if run.status:
        raise SystemExit(f"score ended with {run.status}: {run.errors}")
    return run


def many_cases(network: Network, targets: list[str], most: int) -> Iterator[str]:
    """The peers' times are extrapolated from a sample, and leave out starting and files."""
    findings, model = patients(network, targets, PATIENTS), to_pgmpy(network)
    copy = pyagrum_copy(network)
    lazy = pyagrum.LazyPropagation(copy)
    lazy.setTargets(set(targets))
    ours = Engine(network).posteriors(findings[:SAMPLE], targets).marginals[targets[0]][-1]
    agrum = seconds(lambda: [lazy_posteriors(lazy, case, targets) for case in findings[:SAMPLE]])
    np.testing.assert_allclose(ours, lazy.posterior(targets[0]).toarray(), atol=1e-9)
    agrum *= PATIENTS / SAMPLE
    pgmpy = PATIENTS * seconds(
        lambda: pgmpy_posteriors(model, by_name(network, findings[0]), targets)
    )
    engine = seconds(lambda: Engine(network).posteriors(findings, targets))
    usual, large = (
        score(network, targets, f) for f in (findings, patients(network, targets, most))
    )
    yield from (f"{pgmpy:.0f}", f"{agrum:.1f}", f"{engine:.2f}", f"{usual.seconds:.2f}")
    yield from (f"{agrum / usual.seconds:.0f}×", f"{usual.megabytes:.0f}")
    yield from (f"{large.seconds:.1f}", f"{large.megabytes:.0f}")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*")
    parser.add_argument("--most", type=int, default=500_000, help="patients in the larger file")
    options = parser.parse_args()
    networks = {Path(path).name: read_network(path) for path in options.networks}
    networks["three layers"] = three_layers()
    print("network | treewidth | findings | ms, ours and pyAgrum's: cold | warm | pgmpy's")
    for label, network in networks.items():
        width, _ = treewidth_min_fill_in(moral_graph(DiGraph(network.links)))
        for count in (5, 20):
            row(label, width, count, *one_case(network, diagnoses(network), count))
    print(f"network | targets | s: pgmpy, pyAgrum, engine, score | MB | {options.most:,}: s, MB")
    for label, network in networks.items():
        targets = diagnoses(network)
        row(label, len(targets), *many_cases(network, targets, options.most))


if __name__ == "__main__":
    main()
