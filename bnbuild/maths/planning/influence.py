"""How far each row of each table moves the targets, in the patients whom the network expects."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bnbuild.maths.fitting.design import matching_states
from bnbuild.maths.fitting.scale import contrasts
from bnbuild.maths.inference import Engine, Findings
from bnbuild.maths.inference.engine import TooDenseError
from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.sampling import sample_patients
from structure.maths.graph import Structure

READINGS = 1800
GROUPS = 3  # Each group of patients lacks another third of the findings.
MOST_SLOPES = 20_000_000  # Numbers, for all the readings and cells together.
ENDS_AT_ONCE = 6  # Each joins its parents in inference, so many together cost far more than apart.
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
    """By variable: rows by dimensions by readings, of a reading's slope in the row's log shares.

    A reading is one target's probability of one state, in one patient. Each is weighted, so that
    their errors add up to the targets' mean error. The dimensions are those of `contrasts`, at
    unit length. A target that causes nothing bears on few readings. Those come first, and its
    table has no others.
    """
    cells = sum(node.table.size for node in network.nodes)
    asked = [(target, state) for target in targets for state in _states(network, target)]
    each = max(min(READINGS, MOST_SLOPES // cells) // (GROUPS * max(len(asked), 1)), 3)
    findings, engine = rng.permutation(sorted(observed)), Engine(network)
    flattened, ends = _flattened(network), _ends(structure, targets)
    early = GROUPS * each * sum(target in ends for target, _ in asked)
    by_logs = {node.name: _by_logs(node) for node in network.nodes}
    result = {
        name: np.zeros(
            (*own.shape[:2], early if name in ends else GROUPS * each * len(asked)), "f4"
        )
        for name, own in by_logs.items()
    }
    parts = [ends[i : i + ENDS_AT_ONCE] for i in range(0, len(ends), ENDS_AT_ONCE)]
    parts += filter(None, [[target for target in targets if target not in ends]])
    takes = [np.tile([target in part for target, _ in asked], each) for part in parts]
    starts = np.cumsum([0, *(GROUPS * own.sum() for own in takes)])
    with suppress(TooDenseError):  # The tables' own error is then all that guides the planner.
        for group in range(GROUPS if asked else 0):
            shown = set(observed) - set(findings[group::GROUPS])
            patients = sample_patients(flattened, each * len(asked), rng, shown)
            counted, weights = _readings(engine, asked, patients)
            weights /= GROUPS * each * len(targets)
            for part, own, start in zip(parts, takes, starts, strict=False):
                found = engine.event_slopes(patients[own], {n: counted[n][:, own] for n in part})
                count, scale = own.sum(), weights[own]
                span = slice(start + group * count, start + (group + 1) * count)
                for name in found.keys() - set(ends).difference(part):
                    by_share = found[name].reshape(count, len(by_logs[name]), -1).transpose(1, 2, 0)
                    np.multiply(by_logs[name] @ by_share, scale, out=result[name][..., span])
    for name in filter(structure.baseline_of, network.names):
        usual, own = network[str(structure.usual_care)], result[name]
        result[usual.name][..., : own.shape[-1]] += _through_usual_care(own, network[name], usual)
    return result


def _ends(structure: Structure, targets: Sequence[str]) -> list[str]:
    """The targets whose tables can move no other variable, unless it is one of these."""
    ends = set(targets) - {cause for cause, _ in structure.links}
    heirs = set(filter(structure.baseline_of, structure.order))
    return sorted(ends if heirs <= ends else ends - {structure.usual_care})


def _by_logs(node: Node) -> FloatArray:
    """Rows by dimensions by states: how far each share moves along each dimension."""
    shares = node.table.reshape(-1, 1, len(node.states))
    units = contrasts(len(node.states)) / np.sqrt(2)
    return shares * (units.T - (shares @ units).transpose(0, 2, 1))


def _through_usual_care(own: FloatArray, treatment: Node, usual: Node) -> FloatArray:
    """A treatment's table moves with usual care's, for the same patients."""
    axes = tuple(i for i, parent in enumerate(treatment.parents) if parent not in usual.parents)
    summed = own.reshape(*treatment.table.shape[:-1], *own.shape[1:]).sum(axis=axes)
    order = matching_states(usual.states, treatment.states, (usual.improves, treatment.improves))
    turn = contrasts(len(order)).T @ contrasts(len(order))[order] / 2
    summed = summed.reshape(usual.table[..., 0].size, *own.shape[1:])
    return np.einsum("de,ren->rdn", turn.astype(np.float32), summed)


def _readings(
    engine: Engine, asked: Sequence[tuple[str, int]], patients: Findings
) -> tuple[dict[str, FloatArray], FloatArray]:
    """Each patient's event and weight. They take the `asked` targets and states in turn."""
    network, weights = engine.network, np.ones(len(patients))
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
    return counted, weights


def _states(network: Network, target: str) -> range:
    """Of two states, one tells all."""
    count = len(network[target].states)
    return range(1 if count == 2 else 0, count)


def _flattened(network: Network) -> Network:
    return Network(
        tuple(replace(n, table=(1 - FLAT) * n.table + FLAT / len(n.states)) for n in network.nodes)
    )
