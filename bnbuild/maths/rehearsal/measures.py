"""A built network against the truth. Both have the same variables and states, in any order."""

from collections.abc import Mapping, Sequence

import numpy as np

from bnbuild.maths.inference import Engine, Findings
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import FloatArray, Network, Node


def error(truth: Network, built: Network, patients: Findings, targets: Sequence[str]) -> float:
    """The mean total-variation distance between the targets' posteriors, in points."""
    right = Engine(truth).posteriors(patients, targets).marginals
    ours = Engine(built).posteriors(_reordered(patients, truth, built), targets).marginals
    return 50 * float(np.mean([np.abs(right[name] - ours[name]).sum(axis=1) for name in targets]))


def table_error(truth: Network, built: Network, patients: Findings) -> float:
    """The same distance in the rows that the patients meet, over all variables. None is missing."""
    states = dict(zip(truth.names, patients.T, strict=True))

    def met(node: Node) -> FloatArray:
        return np.asarray(node.table[tuple(states[parent] for parent in node.parents)])

    distances = [np.abs(met(n) - met(built[n.name])).sum(axis=-1).mean() for n in truth.nodes]
    return 50 * float(np.mean(distances))


def coverage(
    truth: Network,
    built: Network,
    draws: Mapping[str, FloatArray],
    patients: Findings,
    targets: Sequence[str],
) -> float:
    """The share of the targets' true posteriors that lie inside their 90% intervals."""
    right = Engine(truth).posteriors(patients, targets).marginals
    engine, inside = Engine(built), []
    for i, patient in enumerate(_reordered(patients, truth, built)):
        for name, drawn in engine.posteriors(patient[None], targets, draws).marginals.items():
            low, high = np.quantile(drawn, ENDS, axis=0)
            inside.append(((low <= right[name][i]) & (right[name][i] <= high)).mean())
    return float(np.mean(inside))


def _reordered(patients: Findings, truth: Network, built: Network) -> Findings:
    return patients[:, [truth.names.index(name) for name in built.names]]
