"""One case, by the exact names of its variables and states."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bnbuild.maths.inference.conflicts import ImpossibleFindingsError, conflicts, describe_conflict
from bnbuild.maths.inference.engine import Engine
from bnbuild.maths.inference.factors import UNOBSERVED, Findings
from bnbuild.maths.network import Network


def encode(network: Network, cases: Sequence[Mapping[str, str]]) -> Findings:
    findings = np.full((len(cases), len(network.nodes)), UNOBSERVED, dtype=np.int32)
    for row, case in zip(findings, cases, strict=True):
        for variable, state in case.items():
            row[network.places[variable]] = network[variable].states.index(state)
    return findings


def query(
    engine: Engine, evidence: Mapping[str, str], targets: Iterable[str] | None = None
) -> dict[str, dict[str, float]]:
    """Each target's probability by state; by default, every unobserved variable's."""
    network = engine.network
    if targets is None:
        targets = [name for name in network.names if name not in evidence]
    findings = encode(network, [evidence])
    posteriors = engine.posteriors(findings, targets)
    if not posteriors.possible[0]:
        raise ImpossibleFindingsError(describe_conflict(conflicts(network, findings)[0]))
    return {
        name: dict(zip(network[name].states, marginal[0].tolist(), strict=True))
        for name, marginal in posteriors.marginals.items()
    }
