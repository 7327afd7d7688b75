"""Patients drawn from a network."""

from collections.abc import Collection

import numpy as np

from bnbuild.maths.inference import UNOBSERVED, Findings
from bnbuild.maths.network import Network


def sample_patients(
    network: Network, count: int, rng: np.random.Generator, observed: Collection[str] | None = None
) -> Findings:
    """Only the `observed` variables are shown; by default, all."""
    states: dict[str, Findings] = {}
    for name in network.order:
        node = network[name]
        cumulative = node.table[tuple(states[parent] for parent in node.parents)].cumsum(axis=-1)
        states[name] = (rng.random((count, 1)) >= cumulative[..., :-1]).sum(axis=1)
    patients = np.column_stack([states[name] for name in network.names]).astype(np.int32)
    if observed is not None:
        patients[:, [name not in observed for name in network.names]] = UNOBSERVED
    return patients
