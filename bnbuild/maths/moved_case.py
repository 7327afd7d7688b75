"""What a change to one row of a table does to a patient."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bnbuild.maths.inference import UNOBSERVED, Engine, Findings
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.sampling import sample_patients
from probabilities.maths.answers import Question
from variables.maths.definitions import Category

PATIENTS = 300
MOST_FINDINGS = 5  # As many as a room can take in.
NO_BEARING = 1e-12
FLOOR = 1e-6  # As in a built table, so that no patient becomes impossible.


@dataclass(frozen=True)
class MovedCase:
    findings: dict[str, int]  # Each variable's state, by its place.
    target: str
    state: int
    before: float
    after: float


def moved_case(network: Network, question: Question, row: FloatArray) -> MovedCase | None:
    """Of patients whom the question describes, the one whose target the new row moves most.

    The patient is drawn from the network, and keeps the few findings that bear most on the
    target. A treatment's question has that treatment as its target.
    """
    node, engine = network[question.variable], Engine(network)
    targets = [n.name for n in network.nodes if n.category == Category.JUDGEMENT]
    if node.category == Category.TREATMENT:
        targets = [node.name]
    if not targets:
        return None
    given = {name: network[name].states.index(state) for name, state in question.given}
    engines = engine, engine.with_tables({node.name: _with_row(network, node.name, given, row)})

    def chances(patients: Findings, names: list[str]) -> dict[str, FloatArray]:
        """By target: before and after, by patients, by states."""
        both = [each.posteriors(patients, names).marginals for each in engines]
        return {name: np.stack([each[name] for each in both]) for name in names}

    patients = _patients(network, question.variable, given)
    best: MovedCase | None = None
    # Cutting a patient down to a few findings changes the chances, so every target is tried.
    for target, whole in chances(patients, targets).items():
        moves = np.abs(whole[1] - whole[0]).max(axis=1)
        if best and moves.max() <= abs(best.after - best.before):
            continue
        patient = patients[moves.argmax()].copy()
        while len(seen := np.flatnonzero(patient != UNOBSERVED)):
            without = np.tile(patient, (len(seen) + 1, 1))  # The last row keeps every finding.
            without[np.arange(len(seen)), seen] = UNOBSERVED
            pair = chances(without, [target])[target]
            left = np.abs(pair[1] - pair[0]).max(axis=1)
            idle = np.abs(pair[:, :-1] - pair[:, -1:]).max(axis=(0, 2)) < NO_BEARING
            if len(seen) <= MOST_FINDINGS and not idle.any():
                break
            surplus = max((len(seen) - MOST_FINDINGS + 1) // 2, 0)
            spare = seen[idle] if idle.any() else seen[np.argsort(-left[:-1])[:surplus]]
            patient[spare] = UNOBSERVED
        was, now = chances(patient[None], [target])[target][:, 0]
        state = _most_moved(network, target, np.abs(now - was))
        if best is None or abs(now[state] - was[state]) > abs(best.after - best.before):
            findings = {network.names[place]: int(patient[place]) for place in seen}
            best = MovedCase(findings, target, state, float(was[state]), float(now[state]))
    return best


def _most_moved(network: Network, target: str, moves: FloatArray) -> int:
    """Of two states, the one that is asked about. Of more, never the normal one."""
    node = network[target]
    named = node.improves if node.improves is not None else node.counted
    if len(node.states) == 2 and named is not None:
        return named
    return max((s for s in range(len(moves)) if s != node.normal), key=lambda state: moves[state])


def _with_row(network: Network, name: str, given: Mapping[str, int], row: FloatArray) -> FloatArray:
    table, row = network[name].table.copy(), np.maximum(row, FLOOR)
    table[tuple(given[parent] for parent in network[name].parents)] = row / row.sum()
    return table


def _patients(network: Network, name: str, given: Mapping[str, int]) -> Findings:
    """With the question's causes, however rare. Only what a clinician can see is shown."""
    nodes = []
    for node in network.nodes:
        count = len(node.states)
        if node.name in given:
            node = replace(node, parents=(), table=np.eye(count)[given[node.name]])
        elif node.name == name:  # Or a rare state would never be drawn.
            node = replace(node, parents=(), table=np.full(count, 1 / count))
        nodes.append(node)
    seen = [n.name for n in network.nodes if n.category in (Category.RISK, Category.SIGN)]
    return sample_patients(Network(tuple(nodes)), PATIENTS, np.random.default_rng(0), seen)
