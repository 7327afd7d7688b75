"""Which column each variable stands in, and its place in that column."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from graphlib import TopologicalSorter
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from structure.maths.graph import Link
from variables.maths.definitions import Category

RESTARTS, MOST_SLOTS_RESTARTED = 15, 4000
# Each sweep's direction and the sides that it looks to: at first only behind, then both ways.
SWEEPS = [(1, {-1}), (-1, {1})] * 2 + [(1, {-1, 1}), (-1, {-1, 1})] * 2


class Slot(NamedTuple):
    """A variable's box or, in a later column, the lane that its longer links share."""

    name: str
    column: int


Hop = tuple[Slot, Slot]


def assign_columns(categories: Mapping[str, str], links: Sequence[Link]) -> dict[str, int]:
    """Category by category where every link runs that way; otherwise by the links alone."""
    parents: dict[str, list[str]] = {name: [] for name in categories}
    for cause, effect in links:
        parents[effect].append(cause)
    order = list(TopologicalSorter(parents).static_order())
    rank = {name: [*Category].index(Category(c)) for name, c in categories.items() if c}
    by_category = len(rank) == len(order) and all(rank[a] <= rank[b] for a, b in links)
    groups = (
        [[n for n in order if rank[n] == r] for r in range(len(Category))]
        if by_category
        else [order]
    )

    columns: dict[str, int] = {}
    for group in groups:
        first = max(columns.values(), default=-1) + 1
        for name in group:
            columns[name] = max([first, *(columns[parent] + 1 for parent in parents[name])])
        last = max(columns.values(), default=0)
        for name in reversed(group):  # Stand a cause beside its effects, to shorten its links.
            effects = [
                columns.get(effect, last + 1) - 1 for cause, effect in links if cause == name
            ]
            if len(effects) > len(parents[name]) or (effects and by_category):
                columns[name] = min(effects)
    return columns


def route(link: Link, columns: Mapping[str, int]) -> list[Slot]:
    lanes = [Slot(link.cause, c) for c in range(columns[link.cause], columns[link.effect])]
    return [*lanes, Slot(link.effect, columns[link.effect])]


def bypasses(
    categories: Mapping[str, str], columns: Mapping[str, int], hops: Sequence[Hop]
) -> set[Slot]:
    """Lanes past another category. Between its boxes, their links would seem to start there."""
    own = {(category, columns[name]) for name, category in categories.items()}
    return {end for _, end in hops if (categories[end.name], end.column) not in own}


def order_columns(boxes: Sequence[Slot], hops: Sequence[Hop], below: Set[Slot]) -> list[list[Slot]]:
    """The order with the fewest crossings from several starts, as one start can get stuck."""
    slots = list(dict.fromkeys([*boxes, *(slot for hop in hops for slot in hop)]))
    count = max((slot.column + 1 for slot in slots), default=0)
    near, rng = neighbours(hops), Random(0)
    restarts = min(RESTARTS, MOST_SLOTS_RESTARTED // max(len(slots), 1))
    starts = [slots, *(rng.sample(slots, len(slots)) for _ in range(restarts))]
    orders = (
        _swept([[slot for slot in start if slot.column == c] for c in range(count)], near, below)
        for start in starts
    )
    return min(orders, key=lambda layers: crossings(layers, hops))


def _swept(
    layers: list[list[Slot]], near: Mapping[Slot, list[Slot]], below: Set[Slot]
) -> list[list[Slot]]:
    """Sweep to and fro, sorting each column by its neighbours' mean place."""
    place = _places(layers)
    for direction, sides in SWEEPS:
        for layer in layers[::direction]:
            pull = {}
            for slot in layer:
                others = [other for other in near[slot] if other.column - slot.column in sides]
                pull[slot] = slot in below, fmean([place[other] for other in others or [slot]])
            layer.sort(key=pull.__getitem__)
            place.update(_places([layer]))
    return layers


def neighbours(hops: Sequence[Hop]) -> dict[Slot, list[Slot]]:
    near = defaultdict(list)
    for start, end in hops:
        near[start].append(end)
        near[end].append(start)
    return near


def crossings(layers: Sequence[Sequence[Slot]], hops: Sequence[Hop]) -> int:
    place = _places(layers)
    total = 0
    for column in range(len(layers) - 1):
        ends = [(place[a], place[b]) for a, b in hops if a.column == column]
        left, right = np.array(ends).reshape(-1, 2).T
        total += int(((left[:, None] < left) & (right[:, None] > right)).sum())
    return total


def _places(layers: Sequence[Sequence[Slot]]) -> dict[Slot, float]:
    return {slot: (i + 0.5) / len(layer) for layer in layers for i, slot in enumerate(layer)}
