"""Patients drawn from a network."""

from collections.abc import Collection, Mapping

import numpy as np

from bnbuild.maths.inference import UNOBSERVED, Findings
from bnbuild.maths.network import Network, Node


def sample_patients(
    network: Network, count: int, rng: np.random.Generator, observed: Collection[str] | None = None
) -> Findings:
    """Only the `observed` variables are shown; by default, all."""
    states: dict[str, Findings] = {}
    for name in network.order:
        node = network[name]
        bounds = np.moveaxis(node.table.cumsum(axis=-1), -1, 0)[:-1]
        rows, drawn = rows_met(node, states), rng.random(count)
        states[name] = np.zeros(count, np.int32)
        for bound in bounds:
            states[name] += drawn >= bound.take(rows)
    patients = np.array([states[name] for name in network.names]).T
    if observed is not None:
        patients[:, [name not in observed for name in network.names]] = UNOBSERVED
    return patients


def rows_met(node: Node, states: Mapping[str, Findings]) -> Findings:
    """Each patient's row of the flattened table. A table with no parents gives a single 0."""
    rows = np.zeros(1, np.int32)
    for parent, size in zip(node.parents, node.table.shape, strict=False):
        rows = rows * size + states[parent]
    return rows
