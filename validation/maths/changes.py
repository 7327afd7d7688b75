"""How one network's tables differ from another's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.network import FloatArray, Network, Node
from probabilities.maths.answers import Question

LEAST_POINTS = 0.05
LEAST_RATIO = 1.5  # A rare figure's odds can change this much while it hardly moves in points.
POINTS_PER_DOUBLING = 2
RAREST = 1e-4  # In points: 1 in a million.


@dataclass(frozen=True)
class TableChange:
    """The cell of one table that moved furthest, in points."""

    row: Question
    state: str
    before: float
    after: float
    rows_changed: int
    rows: int


@dataclass(frozen=True)
class NetworkChanges:
    tables: list[TableChange]  # The largest first.
    added: list[str]
    removed: list[str]
    relinked: list[str]  # Their causes differ, so their tables have no rows in common.


def changes(before: Network, after: Network, earlier_name: Mapping[str, str]) -> NetworkChanges:
    """`earlier_name` has each variable of `after` that `before` has too, with the same states."""
    tables, relinked = [], []
    for name, was in earlier_name.items():
        parents = [earlier_name.get(parent, "") for parent in after[name].parents]
        if sorted(parents) != sorted(before[was].parents):
            relinked.append(name)
        elif change := _largest(after, after[name], before[was], parents):
            tables.append(change)
    return NetworkChanges(
        tables=sorted(tables, key=lambda change: -float(_size(change.before, change.after))),
        added=sorted(set(after.names) - set(earlier_name)),
        removed=sorted(set(before.names) - set(earlier_name.values())),
        relinked=sorted(relinked),
    )


def _size(old: FloatArray | float, new: FloatArray | float) -> FloatArray:
    """A move in points or, where that is more, by how often its odds doubled or halved."""
    before, after = (np.clip(each, RAREST, 100 - RAREST) for each in (old, new))
    doublings = np.abs(np.log2(after / (100 - after) * (100 - before) / before))
    by_odds = np.where(doublings >= np.log2(LEAST_RATIO), POINTS_PER_DOUBLING * doublings, 0)
    return np.maximum(np.abs(np.subtract(new, old)), by_odds)


def _largest(network: Network, node: Node, was: Node, parents: list[str]) -> TableChange | None:
    old = 100 * was.table.transpose([*map(was.parents.index, parents), len(parents)])
    new = 100 * node.table
    gaps = _size(old, new)
    by_row = gaps.max(axis=-1)
    if by_row.max() < LEAST_POINTS:
        return None
    row = np.unravel_index(by_row.argmax(), by_row.shape)
    state = 1 - node.normal if len(node.states) == 2 else int(gaps[row].argmax())
    return TableChange(
        Question(node.name, network.given(node.name, row)),
        node.states[state],
        float(old[row][state]),
        float(new[row][state]),
        int((by_row >= LEAST_POINTS).sum()),
        by_row.size,
    )
