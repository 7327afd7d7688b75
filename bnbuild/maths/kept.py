"""Tables that the panel is not asked for: taken from another network, or made by a rule."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

import numpy as np

from bnbuild.maths.network import FloatArray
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
