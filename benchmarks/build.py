"""Time building the example study's network, beside pgmpy and pyAgrum in the same run.

Run it with `python -m benchmarks.build`. It fails if a build takes 2 s of processor time, or
5 s with 20 published figures.
"""

import os
import platform
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.scratch_site import scratch_site

if TYPE_CHECKING:
    from bnbuild.maths.network import Network

LIMIT = 2.0
FIGURES, LIMIT_WITH_FIGURES = 20, 5.0
REPEATS = 5


def timed(label: str, work: Callable[[], object], repeats: int = REPEATS) -> float:
    """Print the median wall and processor times, and return the second."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"| {label} | {statistics.median(walls):.2f} | {statistics.median(cpus):.2f} |")
    return statistics.median(cpus)


def pgmpy_learning(network: "Network", rows: int) -> Callable[[], object]:
    """The usual way to fill a network's tables: count patients, here drawn from the network."""
    from pgmpy.models import DiscreteBayesianNetwork

    from bnbuild.maths.pgmpy_model import to_pgmpy

    patients = to_pgmpy(network).simulate(rows, seed=1, show_progress=False)
    return lambda: DiscreteBayesianNetwork(network.links).fit(patients).check_model()


def pyagrum_copy(network: "Network") -> object:
    import pyagrum

    copy = pyagrum.BayesNet()
    for node in network.nodes:
        copy.add(node.name, len(node.states))
    for node in network.nodes:
        for parent in reversed(node.parents):  # pyAgrum's first parent varies fastest.
            copy.addArc(parent, node.name)
        copy.cpt(node.name).fillWith(np.ravel(node.table).tolist())
    if problems := copy.check():
        sys.exit("\n".join(problems))
    return copy


def measure() -> bool:
    """Whether both builds are within their limits."""
    from django.core.management import call_command
    from django.db import transaction

    from bnbuild.actions.versions import build_version
    from bnbuild.maths.build import build_network
    from bnbuild.maths.pgmpy_model import to_pgmpy
    from bnbuild.maths.rehearsal.simulation import invented_network, roles_in, simulated_studies
    from elicitation.exchange.example.load import demo_links
    from elicitation.models import Study
    from probabilities.handover import answers_for
    from structure.handover import chosen_structure

    call_command("migrate", verbosity=0)
    import_module("pyagrum")
    print("| step | wall (s) | processor (s) |\n|---|---|---|")
    timed("Import pgmpy, once a process", lambda: import_module("pgmpy.inference"), 1)
    timed("Load the whole example study, once", demo_links, 1)
    study = Study.objects.earliest("pk")
    chosen, network = chosen_structure(study), study.networks.get().network
    answers = answers_for(study, chosen)

    def rebuild() -> None:
        with transaction.atomic():
            study.networks.update(inputs_hash="")  # Or the stored version would be reused.
            build_version(study, lambda done, total: None)
            transaction.set_rollback(True)

    seconds = timed("**Build: read the answers, fit, check in pgmpy, store**", rebuild)
    timed("Of which fitting", lambda: build_network(chosen.structure, answers, study.method))
    # Another network's figures disagree with the panel, which is the slower case.
    other = invented_network(chosen.structure, 0)
    figures = simulated_studies(other, roles_in(other)[0], FIGURES, np.random.default_rng(0))
    with_figures = timed(
        f"**Fit with {len(figures)} published figures, and compare them**",
        lambda: build_network(chosen.structure, answers, study.method, figures=figures),
    )
    timed("pgmpy: construct and check the finished network", lambda: to_pgmpy(network))
    timed("pyAgrum: construct and check the finished network", lambda: pyagrum_copy(network))
    timed("pgmpy: learn the tables from as many patients", pgmpy_learning(network, len(answers)))
    print(f"\n{len(network.nodes)} variables, {len(network.links)} links, {len(answers)} answers")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    return seconds < LIMIT and with_figures < LIMIT_WITH_FIGURES


if __name__ == "__main__":
    with scratch_site():
        if not measure():
            sys.exit("A build took longer than its limit.")
