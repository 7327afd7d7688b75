"""The full table of a GeNIe noisy-MAX node, whose states run from the most severe to absent."""

from collections.abc import Sequence

import numpy as np

from bnbuild.files import assembly
from bnbuild.maths.network import SUM_TOLERANCE, FloatArray
from elicitation.errors import InputError


def noisy_max_table(
    name: str,
    parents: Sequence[str],
    states: assembly.States,
    strengths: Sequence[str],
    parameters: Sequence[str],
) -> FloatArray:
    """`strengths` lists each parent's states by number, strongest first.

    `parameters` has, in that order, the distribution that each state would cause by itself, and
    then the leak's. The node takes the most severe of the results (Díez, 1993).
    """
    *sizes, own = assembly.table_shape(name, parents, states)
    cells = [assembly.probability(name, text) for text in parameters]
    rows = assembly.unrounded(assembly.table_from_cells(name, cells, (sum(sizes) + 1, own)))
    if (np.abs(rows.sum(axis=1) - 1) > SUM_TOLERANCE).any():
        raise InputError(f"Each distribution in the parameters of “{name}” must total 1.")
    strengths = strengths or [str(state) for size in sizes for state in range(size)]
    if len(strengths) != sum(sizes):
        raise InputError(f"“{name}” has {len(strengths)} strengths, and needs {sum(sizes)}.")
    # The chance of a state or a milder one is the product of that chance under every cause.
    at_most = rows[:, ::-1].cumsum(axis=1)
    table, start = at_most[-1], 0
    for parent, size in zip(parents, sizes, strict=True):
        order = list(strengths[start : start + size])
        if set(order) != set(map(str, range(size))):
            raise InputError(f"The strengths of “{name}” must list each state of “{parent}” once.")
        by_state = at_most[[start + order.index(str(state)) for state in range(size)]]
        table, start = table[..., None, :] * by_state, start + size
    return np.diff(table, prepend=0)[..., ::-1].copy()
