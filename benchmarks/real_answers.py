"""How well a few real people's answers predict the rest of their panel's.

Run it with `python -m benchmarks.real_answers FOLDER`, where FOLDER is a study folder of the
repliCATS answers: 25 people, each on 25 claims. Eight people are drawn, and three of them answer
each claim. It fails unless we are 3% closer than their mean log-odds to that of the other 17.
"""

import argparse
import csv
import sys
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from bnbuild.maths.build import build_network
from bnbuild.maths.network import FloatArray
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Question, RowAnswer, Shares
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition, Kind

PANEL = 8
LEAST_GAIN = 0.03
BOUND = 0.01  # For the plain mean, 0 and 100% are read as 1 and 99%.


def read(folder: Path) -> FloatArray:
    """The chance of replicating, with a row for each person and a column for each claim."""
    with (folder / "answers.csv").open(encoding="utf-8", newline="") as file:
        said = {(r["panellist"], r["variable"]): float(r["percent"]) for r in csv.DictReader(file)}
    people, claims = (sorted(set(names)) for names in zip(*said, strict=True))
    return np.array([[said[person, claim] for claim in claims] for person in people]) / 100


def distances(said: FloatArray, each: int, rng: np.random.Generator) -> FloatArray:
    """Our mean distance from the rest of the panel, and the plain mean's, in points."""
    panel, rest = np.split(rng.permutation(len(said)), [PANEL])
    log_odds = logit(said.clip(BOUND, 1 - BOUND))
    names = [f"Claim {i}" for i in range(said.shape[1])]
    asked = [rng.permutation(panel)[:each] for _ in names]
    answers = [
        RowAnswer(f"P{person}", Question(name), Shares((1 - said[person, i], said[person, i])))
        for i, name in enumerate(names)
        for person in asked[i]
    ]
    claims = (Definition(name, Category.RISK, Kind.BINARY, ("no", "yes")) for name in names)
    network = build_network(Structure(tuple(claims), ()), answers, MethodSettings()).network
    ours = [network[name].table[1] for name in names]
    plain = expit([log_odds[people, i].mean() for i, people in enumerate(asked)])
    return np.asarray(100 * np.abs([ours, plain] - expit(log_odds[rest].mean(0))).mean(axis=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--each", type=int, default=3, help="how many answer each claim")
    given = parser.parse_args()
    said = read(given.folder)
    runs = np.array(
        [distances(said, given.each, np.random.default_rng(seed)) for seed in range(given.seeds)]
    )
    ours, plain = runs.mean(axis=0)
    gain, error = 1 - ours / plain, np.diff(runs).std() / plain / len(runs) ** 0.5
    print("| ours | mean log-odds | closer by | its standard error |\n" + "|---" * 4 + "|")
    print(f"| {ours:.2f} | {plain:.2f} | {gain:.1%} | {error:.1%} |")
    if gain < LEAST_GAIN:
        sys.exit(f"We are less than {LEAST_GAIN:.0%} closer.")


if __name__ == "__main__":
    main()
