"""How often two simulated groups of eight are flagged, when alike and when they differ threefold.

python -m benchmarks.groups [STUDIES]
"""

import sys
from dataclasses import replace

import numpy as np

from bnbuild.maths.group_differences import compare_groups
from bnbuild.maths.planning import Respondent, plan_batch
from bnbuild.maths.rehearsal.simulation import HUMAN, SimulatedPanel, structure_of, three_layers
from elicitation.maths.settings import MethodSettings


def is_flagged(seed: int, odds_ratio: float, size: int = 50) -> bool:
    rng, settings, answers = np.random.default_rng(seed), MethodSettings(), []
    truth = three_layers(rng, size)
    targets = [node.name for node in truth.nodes if node.category == "judgement"]
    structure, people = structure_of(truth, targets), [Respondent(f"P{n}", 60) for n in range(16)]
    lists = plan_batch(structure, [], people, settings=settings, seed=seed, final=True)
    halves = np.split(rng.permutation(sorted(lists)), 2)
    for group, lift, half in zip("AB", (0, np.log(odds_ratio)), halves, strict=True):
        panel = SimulatedPanel(truth, rng, replace(HUMAN, target_lift=lift), targets)
        answers += [replace(panel.answer(p, q), group=group) for p in half for q in lists[p]]
    return any(each.differs for each in compare_groups(structure, answers, settings))


if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 50
    for ratio in 1, 3:
        flagged = sum(is_flagged(seed, ratio) for seed in range(100, 100 + studies))
        print(f"Odds ratio {ratio} on the targets: {flagged} of {studies} studies flagged")
