"""Tables that the panel is not asked for: taken from another network, or made by a rule."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np

from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.uncertainty import PRIOR_COUNT, rearranged
from elicitation.errors import InputError
from structure.maths.graph import Structure
from variables.maths.definitions import Definition
from variables.maths.states import counted_state

# By variable. Each has an axis for each of `Structure.parents`, and a last one for its states.
KeptTables = Mapping[str, FloatArray]
NONE_KEPT: KeptTables = MappingProxyType({})


def shape_of(structure: Structure, name: str) -> tuple[int, ...]:
    return tuple(len(structure[each].states) for each in (*structure.parents(name), name))


def kept_problems(structure: Structure, kept: KeptTables) -> Iterator[str]:
    for name, table in sorted(kept.items()):
        if name not in structure.order:
            yield f"There is a kept table for “{name}”, which is no variable."
        elif np.shape(table) != shape_of(structure, name):
            yield f"The kept table of “{name}” does not fit its causes and states."


def present_states(variable: Definition) -> list[int]:
    """Those that a rule counts: of two, the one that is counted; of more, all but the normal."""
    if len(variable.states) == 2:
        return [counted_state(variable)]
    return [place for place in range(len(variable.states)) if place != variable.normal]


def rule_table(structure: Structure, name: str, *, needs_all: bool) -> FloatArray:
    """Present exactly when any cause, or every cause, is present."""
    variable, parents = structure[name], [structure[p] for p in structure.parents(name)]
    if len(variable.states) != 2 or not parents:
        raise InputError(f"A rule needs two states and at least one cause, which “{name}” lacks.")
    states = np.indices(shape_of(structure, name)[:-1])
    causes = [np.isin(own, present_states(p)) for own, p in zip(states, parents, strict=True)]
    holds = np.all(causes, axis=0) if needs_all else np.any(causes, axis=0)
    present = counted_state(variable)
    return np.eye(2)[np.where(holds, present, 1 - present)]


@dataclass(frozen=True, eq=False)
class Placed:
    """A table with its own part of an `Uncertainty`, which is empty if it is taken as exact."""

    table: FloatArray
    uncertainty: dict[str, Any] = field(default_factory=dict)

    def rearranged(self, axes: Iterable[int], orders: Sequence[Sequence[int]] = ()) -> "Placed":
        """`axes` has the old place of each parent. `orders` has, for each parent and then the
        variable, the old place of each state."""
        *shape, size = self.table.shape
        rows = np.arange(math.prod(shape)).reshape(shape).transpose(list(axes))
        for axis, order in enumerate(orders[:-1]):
            rows = rows.take(order, axis)
        states = list(orders[-1] if orders else range(size))
        table = self.table.reshape(-1, size)[rows][..., states]
        return Placed(table, rearranged(self.uncertainty, rows, states))


def flat_network(structure: Structure) -> Network:
    """The variables and their states alone, which is all that reading a dataset needs."""
    return Network(
        tuple(
            Node(
                v.name,
                v.states,
                (),
                np.full(len(v.states), 1 / len(v.states)),
                v.category.value,
                v.normal,
            )
            for v in structure.variables
        )
    )


def counted_table(
    structure: Structure, name: str, findings: np.ndarray
) -> tuple[Placed, FloatArray]:
    """The table, and the patients in each row. `findings` has the columns of `flat_network`.

    Each row gains one patient at the overall shares, so that nothing becomes impossible.
    """
    names = [variable.name for variable in structure.variables]
    findings = findings[:, [names.index(each) for each in (*structure.parents(name), name)]]
    counts = np.zeros(shape_of(structure, name))
    np.add.at(counts, tuple(findings[(findings >= 0).all(axis=1)].T), 1)
    overall = counts.reshape(-1, counts.shape[-1]).sum(axis=0) + PRIOR_COUNT
    patients = counts.sum(axis=-1)
    table = (counts + overall / overall.sum()) / (patients[..., None] + 1)
    return Placed(table, {"patients": patients.tolist()}), patients
