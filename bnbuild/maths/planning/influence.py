"""How far each row of each table moves the targets, in the patients whom the network expects."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bnbuild.maths.fitting.design import matching_states
from bnbuild.maths.inference import Engine, Findings
from bnbuild.maths.inference.engine import TooDenseError
from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.sampling import sample_patients
from structure.maths.graph import Structure

READINGS = 1800
GROUPS = 3  # Each group of patients lacks another third of the findings.
MOST_SLOPES = 20_000_000  # Numbers, for all the readings and cells together.
FLAT = 0.05  # Mixed into the tables that patients come from: a rare row may not be so rare.
LEAST_SERIOUS = 0.01  # A serious condition's error is relative to its probability plus this.
SERIOUS_WORTH = 0.25  # Relative error counts as much as absolute error does at this probability.


def slopes(
    structure: Structure,
    network: Network,
    targets: Sequence[str],
    observed: Collection[str],
    rng: np.random.Generator,
) -> dict[str, FloatArray]:
    """By variable: readings by rows by states, of a reading's slope in each cell's log share.

    A reading is one target's probability of one state, in one patient. Each is weighted, so that
    their errors add up to the targets' mean error.
    """
    cells = sum(node.table.size for node in network.nodes)
    asked = [(target, state) for target in targets for state in _states(network, target)]
    each = max(min(READINGS, MOST_SLOPES // cells) // (GROUPS * max(len(asked), 1)), 3)
    findings, engine = rng.permutation(sorted(observed)), Engine(network)
    flattened, groups = _flattened(network), []
    with suppress(TooDenseError):  # The tables' own error is then all that guides the planner.
        for group in range(GROUPS if asked else 0):
            shown = set(observed) - set(findings[group::GROUPS])
            patients = sample_patients(flattened, each * len(asked), rng, shown)
            groups.append(_readings(engine, asked, patients, GROUPS * each * len(targets)))
    result = {}
    for node in network.nodes:
        shares = node.table.reshape(-1, len(node.states)).astype(np.float32)
        own = np.concatenate(
            [np.empty((0, shares.size), np.float32), *(g[node.name] for g in groups)]
        )
        own = own.reshape(-1, *shares.shape)
        result[node.name] = shares * (own - np.einsum("nrk,rk->nr", own, shares)[..., None])
    for name in filter(structure.baseline_of, network.names):
        usual = network[str(structure.usual_care)]
        result[usual.name] += _through_usual_care(result[name], network[name], usual)
    return result


def _through_usual_care(own: FloatArray, treatment: Node, usual: Node) -> FloatArray:
    """A treatment's table moves with usual care's, for the same patients."""
    axes = tuple(1 + i for i, parent in enumerate(treatment.parents) if parent not in usual.parents)
    summed = own.reshape(len(own), *treatment.table.shape).sum(axis=axes)
    improving = usual.improves, treatment.improves
    summed = summed[..., matching_states(usual.states, treatment.states, improving)]
    return summed.reshape(len(own), usual.table[..., 0].size, len(usual.states))


def _readings(
    engine: Engine, asked: Sequence[tuple[str, int]], patients: Findings, shared_among: int
) -> dict[str, FloatArray]:
    """The patients take the `asked` targets and states in turn."""
    network, weights = engine.network, np.full(len(patients), 1 / shared_among)
    counted = {name: np.ones((len(network[name].states), len(patients))) for name, _ in asked}
    serious = [name for name in counted if network[name].serious]
    chances = engine.posteriors(patients, serious).marginals if serious else {}
    for number, (name, state) in enumerate(asked):
        node, own = network[name], slice(number, None, len(asked))
        counted[name][:, own] = np.eye(len(node.states))[:, [state]]
        weights[own] *= 1 if len(node.states) == 2 else 0.5
        if node.serious:
            chance = 1 - chances[name][own, node.normal]
            weights[own] *= np.maximum(SERIOUS_WORTH / (chance + LEAST_SERIOUS), 1)
    return {
        name: (slope.reshape(len(patients), -1) * weights[:, None]).astype(np.float32)
        for name, slope in engine.event_slopes(patients, counted).items()
    }


def _states(network: Network, target: str) -> range:
    """Of two states, one tells all."""
    count = len(network[target].states)
    return range(1 if count == 2 else 0, count)


def _flattened(network: Network) -> Network:
    return Network(
        tuple(replace(n, table=(1 - FLAT) * n.table + FLAT / len(n.states)) for n in network.nodes)
    )
