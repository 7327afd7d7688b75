"""A network of one diagnosis and its findings, from a table of findings by diagnoses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.uncertainty import Uncertainty, from_counts
from variables.maths.definitions import Category

DIAGNOSIS = "Diagnosis"
ADDED_PATIENTS = 0.5  # To every count: Jeffreys' prior.
INSTEAD_OF_ZERO = 0.001


@dataclass(frozen=True, eq=False)
class Frequencies:
    """One variable's counts or proportions, with its states on the last axis."""

    name: str
    states: tuple[str, ...]
    numbers: FloatArray
    are_counts: bool
    category: Category


def diagnostic_network(
    diagnosis: Frequencies, findings: Sequence[Frequencies]
) -> tuple[Network, Uncertainty]:
    """Nothing is impossible, or one finding would rule a diagnosis out whatever the rest say."""
    nodes = (replace(_node(diagnosis), parents=(), normal=0), *map(_node, findings))
    network = Network(nodes)
    counts = {each.name: _possible(each) for each in (diagnosis, *findings) if each.are_counts}
    return network, from_counts(network, counts)


def _node(figures: Frequencies) -> Node:
    numbers = _possible(figures)
    table = numbers / numbers.sum(axis=-1, keepdims=True)
    normal = int(np.atleast_2d(table)[0].argmax())
    return Node(figures.name, figures.states, (DIAGNOSIS,), table, figures.category, normal)


def _possible(figures: Frequencies) -> FloatArray:
    if figures.are_counts:
        return figures.numbers + ADDED_PATIENTS
    return np.where(figures.numbers > 0, figures.numbers, INSTEAD_OF_ZERO)
