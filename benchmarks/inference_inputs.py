"""The networks and patients that the inference benchmark runs on."""

from collections.abc import Collection

import numpy as np

from bnbuild.maths.inference import UNOBSERVED, Findings
from bnbuild.maths.network import Network, Node
from bnbuild.maths.roles import suggested_categories
from bnbuild.maths.sampling import sample_patients
from elicitation.files.output import csv_text
from variables.maths.definitions import Category

MISSING = 0.2


def three_layers(seed: int = 0) -> Network:
    """20 risk factors, 14 judgement factors and 26 signs, all binary, with random tables."""
    rng = np.random.default_rng(seed)
    nodes: list[Node] = []
    above: list[str] = []
    for category, count, fewest, most in (
        ("risk", 20, 0, 0),
        ("judgement", 14, 3, 5),
        ("sign", 26, 2, 4),
    ):
        for index in range(count):
            parents = tuple(map(str, rng.permutation(above)[: rng.integers(fewest, most + 1)]))
            table = rng.dirichlet([1, 1], (2,) * len(parents))
            nodes.append(Node(f"{category}{index}", ("no", "yes"), parents, table, category))
        above = [node.name for node in nodes[-count:]]
    return Network(tuple(nodes))


def diagnoses(network: Network) -> list[str]:
    """Its judgement factors, as an upload suggests them if the file gives no roles."""
    suggested = suggested_categories(network)
    roles = {node.name: node.category or suggested[node.name] for node in network.nodes}
    return [name for name in roles if roles[name] == Category.JUDGEMENT] or [network.order[0]]


def patients(network: Network, targets: Collection[str], count: int, seed: int = 0) -> Findings:
    """Drawn from the network. Each lacks the targets, and their own 20% of everything else."""
    rng = np.random.default_rng(seed)
    findings = sample_patients(network, count, rng, set(network.names) - set(targets))
    findings[rng.random(findings.shape) < MISSING] = UNOBSERVED
    return findings


def by_name(network: Network, case: Findings) -> dict[str, str]:
    pairs = zip(network.nodes, case.tolist(), strict=True)
    return {node.name: node.states[state] for node, state in pairs if state != UNOBSERVED}


def patients_text(network: Network, findings: Findings) -> str:
    columns = [
        np.array([*node.states, ""], dtype=object)[column]
        for node, column in zip(network.nodes, findings.T, strict=True)
    ]
    return csv_text(network.names, zip(*columns, strict=True))
