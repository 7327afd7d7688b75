"""How one network's tables differ from another's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.network import Network, Node
from probabilities.maths.answers import Question

LEAST_POINTS = 0.05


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
        tables=sorted(tables, key=lambda change: -abs(change.after - change.before)),
        added=sorted(set(after.names) - set(earlier_name)),
        removed=sorted(set(before.names) - set(earlier_name.values())),
        relinked=sorted(relinked),
    )


def _largest(network: Network, node: Node, was: Node, parents: list[str]) -> TableChange | None:
    old = 100 * was.table.transpose([*map(was.parents.index, parents), len(parents)])
    new = 100 * node.table
    gaps = np.abs(new - old)
    by_row = gaps.max(axis=-1)
    if by_row.max() < LEAST_POINTS:
        return None
    row = np.unravel_index(by_row.argmax(), by_row.shape)
    state = 1 - node.normal if len(node.states) == 2 else int(gaps[row].argmax())
    given = tuple((p, network[p].states[i]) for p, i in zip(node.parents, row, strict=True))
    return TableChange(
        Question(node.name, given),
        node.states[state],
        float(old[row][state]),
        float(new[row][state]),
        int((by_row >= LEAST_POINTS).sum()),
        by_row.size,
    )
