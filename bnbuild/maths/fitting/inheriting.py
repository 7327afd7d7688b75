"""How another treatment's table lines up with usual care's."""

from collections.abc import Sequence

import numpy as np

from bnbuild.maths.network import FloatArray
from probabilities.maths.values import counted_among
from structure.maths.graph import Structure


def matching_states(states: Sequence[str], others: Sequence[str]) -> list[int]:
    """For each of one treatment's states, the place of the same outcome among another's."""
    own, other = ([state.casefold() for state in each] for each in (states, others))
    if set(own) == set(other):
        return [other.index(state) for state in own]
    return [0, 1] if counted_among(states) == counted_among(others) else [1, 0]


def inherited(structure: Structure, name: str, usual_care: FloatArray) -> FloatArray:
    """Usual care's values for the patients in each row of another treatment's table.

    Both have an axis for each parent, one for the states, and then any further axes.
    """
    baseline, parents = str(structure.baseline_of(name)), structure.parents(name)
    order = matching_states(structure[name].states, structure[baseline].states)
    own = [axis for axis, parent in enumerate(parents) if parent not in structure.parents(baseline)]
    values = np.expand_dims(usual_care, own).take(order, axis=len(parents))
    shape = [len(structure[parent].states) for parent in parents]
    return np.broadcast_to(values, (*shape, *values.shape[len(parents) :]))
