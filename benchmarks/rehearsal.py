"""Twelve simulated panellists at 60 questions each, beside the first release's figures.

Run it with `python -m benchmarks.rehearsal FOLDER`. Somewhere under FOLDER are hepar2.bif,
alarm.bif, child.bif, urinary.csv and kosterhavet.csv. It fails if a figure is outside its limit.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from bnbuild.files.formats import read_network
from bnbuild.maths.rehearsal.run import RehearsalResult, rehearse
from bnbuild.maths.rehearsal.simulation import (
    OTHER_BIASES,
    PEOPLE,
    three_layers,
    with_commonest_as_normal,
)

PANEL = 12
PANELS = PEOPLE | OTHER_BIASES
TARGETS = {
    "layers": "",
    "hepar2": "THepatitis ChHepatitis PBC fibrosis Steatosis Cirrhosis Hyperbilirubinemia "
    "RHepatitis carcinoma",
    "urinary": "CauseUTI CurrPhenotype EcoliPresence GramPosPresence OtherGramNegPresence "
    "ContaminationRisk",
    "kosterhavet": "Cod NorthernShrimp Eelgrass",
    "alarm": "HYPOVOLEMIA LVFAILURE ANAPHYLAXIS INSUFFANESTH PULMEMBOLUS INTUBATION KINKEDTUBE "
    "DISCONNECT",
    "child": "Disease",
}
GIVEN_THE_LEAVES = ("alarm", "child")

# Each figure is an error and, where it was measured, a table error.
Figures = dict[str, dict[str, tuple[float, ...]]]
FIRST_RELEASE: Figures = {
    "human": {"layers": (2.9, 5.7), "hepar2": (4.3, 6.6), "urinary": (15.9, 12.2)},
    "biased": {"layers": (9.8, 13.2), "hepar2": (15.2, 9.3), "urinary": (23.4, 14.7)},
    "mild": {"layers": (2.13,), "hepar2": (2.65,), "alarm": (0.75,), "child": (4.26,)},
}
FIRST_RELEASE_IN_TURN: Figures = {
    "mild": {"layers": (2.44,), "hepar2": (2.97,), "alarm": (0.65,), "child": (4.29,)}
}
LIMITS: Figures = {
    "human": {"layers": (2.4, 4.4), "hepar2": (3.5, 5.3), "urinary": (10.5, 9.9)},
    "biased": {"layers": (4.5, 8.2), "hepar2": (6.5, 8.2), "urinary": (13, 12)},
    "mild": {name: (1.1 * error,) for name, (error,) in FIRST_RELEASE["mild"].items()},
}
COVERAGE = {"human": (0.85, 0.95), "biased": (0.75, 1)}
WORST_IN_TURN = 2  # Times the median.
LEAST_CUT = 1 / 3  # Of the error, by published prevalences and sensitivities.


def run(
    given: argparse.Namespace, people: str, name: str, seed: int, studies: int | None = None
) -> RehearsalResult:
    """Any number of `studies`, even 0, takes the place of the team's published rows."""
    if name == "layers":
        network = three_layers(np.random.default_rng([seed, 1]))
    else:
        paths = sorted(p for kind in ("bif", "csv") for p in given.folder.rglob(f"{name}.{kind}"))
        if not paths:
            sys.exit(f"{given.folder} holds neither {name}.bif nor {name}.csv.")
        network = with_commonest_as_normal(read_network(paths[0]))
    leaves = set(network.names) - {cause for cause, _ in network.links}
    return rehearse(
        network,
        PANEL,
        given.questions,
        seed,
        TARGETS[name].split(),
        observed=leaves if name in GIVEN_THE_LEAVES else None,
        people=PANELS[people] if studies is None else replace(PANELS[people], published=0),
        studies=studies or 0,
        dropout=given.dropout,
        in_turn=given.in_turn,
        with_baseline=False,
        with_coverage=not given.no_coverage,
    )


def report(given: argparse.Namespace, people: str, name: str, runs: list[RehearsalResult]) -> bool:
    """Print a row, and say whether it is within its limits. A failed build is infinitely wrong."""
    errors = np.nan_to_num(np.array([(r.error, r.table_error) for r in runs], float), nan=np.inf)
    medians, worst = np.median(errors, axis=0), errors[:, 0].max()
    covered = np.mean([each.coverage or 0 for each in runs])
    usual = given.questions == 60 and not given.dropout
    first = (FIRST_RELEASE_IN_TURN if given.in_turn else FIRST_RELEASE) if usual else {}
    limits = LIMITS.get(people, {}).get(name, ()) if usual and not given.in_turn else ()
    low, high = COVERAGE.get(people, (0, 1))
    met = all(median <= limit for median, limit in zip(medians, limits, strict=False))
    met &= np.isfinite(worst) and (not given.in_turn or worst <= WORST_IN_TURN * medians[0])
    met &= given.no_coverage or low <= covered <= high
    cells = [name, people, pair(*medians), f"{worst:.2f}"]
    cells += ["–" if given.no_coverage else f"{covered:.0%}"]
    cells += [pair(*first.get(people, {}).get(name, ())), pair(*limits), "yes" if met else "no"]
    print(f"| {' | '.join(cells)} |", flush=True)
    return bool(met)


def report_cut(given: argparse.Namespace, pool: ProcessPoolExecutor, seeds: range) -> list[bool]:
    """Print the errors with no figures and with the studies', and say if each cut is enough."""
    print("| network | panel | no figures | with them | cut | by seed | met |\n" + "|---" * 7 + "|")
    met = []
    for people, name in product(given.people, given.networks):
        work = partial(run, given, people, name)
        both = [pool.map(work, seeds, [count] * len(seeds)) for count in (0, given.studies)]
        before, after = (np.array([each.error for each in runs], float) for runs in both)
        cut = 1 - np.median(after) / np.median(before)
        met.append(bool(cut >= LEAST_CUT))
        cells = [name, people, pair(np.median(before)), pair(np.median(after)), f"{cut:.0%}"]
        cells += [", ".join(f"{each:.0%}" for each in 1 - after / before)]
        print(f"| {' | '.join(cells)} | {'yes' if met[-1] else 'no'} |", flush=True)
    return met


def report_errors(given: argparse.Namespace, pool: ProcessPoolExecutor, seeds: range) -> list[bool]:
    print("| network | panel | error (tables) | worst seed | coverage ", end="")
    print("| first release | limit | met |\n" + "|---" * 8 + "|", flush=True)
    rows = product(given.people, given.networks)
    started = {row: pool.map(partial(run, given, *row), seeds) for row in rows}
    return [report(given, *row, list(runs)) for row, runs in started.items()]


def pair(error: float | None = None, tables: float | None = None) -> str:
    return "–" if error is None else f"{error:.3g}" + (f" ({tables:.3g})" if tables else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--people", nargs="+", choices=PANELS, default=list(PEOPLE))
    parser.add_argument("--networks", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--questions", type=int, default=60)
    parser.add_argument("--in-turn", action="store_true")
    parser.add_argument("--dropout", type=float, default=0.0, help="the proportion who leave")
    parser.add_argument("--no-coverage", action="store_true", help="which is slow to measure")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--studies", type=int, help="prevalences and sensitivities, against none")
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    with ProcessPoolExecutor(given.workers) as pool:
        met = (report_cut if given.studies else report_errors)(given, pool, seeds)
    if not all(met):
        sys.exit("A figure is outside its limit.")


if __name__ == "__main__":
    main()
