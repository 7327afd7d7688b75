"""Whether groups answered an item differently, allowing for how many items were compared."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from elicitation.maths.groups import NO_GROUP, shown_groups

LEVEL = 0.05
SHUFFLES = 999
ITEMS_AT_ONCE = 50  # Each takes a figure for every shuffle, and a round may have 50,000.

Person = TypeVar("Person", bound=Hashable)


def groups_differ(
    items: Sequence[Mapping[Person, float]], group_of: Mapping[Person, str]
) -> list[bool]:
    """For each item's answers, by Westfall and Young's (1993) permutation test of the maximum.

    The statistic is Kruskal and Wallis's H, over the groups shown and the remainder. Whole people
    are shuffled, so groups that are alike get any flag at all in at most 1 round in 20.
    """
    # The order follows from the answers alone, so that the same answers give the same flags.
    people = sorted(
        (group_of.get(who, NO_GROUP), [item.get(who, np.inf) for item in items])
        for who in {who for item in items for who in item}
    )
    if not people:
        return [False] * len(items)
    labels, values = (np.array(column) for column in zip(*people, strict=True))
    shuffled = np.random.default_rng(0).permuted(np.tile(labels, (SHUFFLES, 1)), axis=1)
    orders = np.vstack([labels, shuffled])
    members = {group: (orders == group).astype(float) for group in set(labels.tolist())}
    observed, largest = list[float](), np.zeros(len(orders))
    for start in range(0, len(items), ITEMS_AT_ONCE):
        statistics = _statistics(values[:, start : start + ITEMS_AT_ONCE], labels, members)
        observed += statistics[0].tolist()
        largest = np.maximum(largest, statistics.max(axis=1))
    smaller = np.searchsorted(np.sort(largest), np.array(observed) - 1e-9)
    return [bool(p <= LEVEL) for p in (len(orders) - smaller) / len(orders)]


def _statistics(values: NDArray, labels: NDArray, members: Mapping[str, NDArray]) -> NDArray:
    """H, by order and item. `members` says who is in each group in each order."""
    answered = np.isfinite(values).astype(float)
    counts = answered.sum(axis=0)
    ranks = (rankdata(values, axis=0) - (counts + 1) / 2) * answered
    shown = [shown_groups(labels[column > 0]) for column in answered.T]
    between, shown_sum, shown_count = np.zeros((3, 1 + SHUFFLES, len(shown)))
    for group in sorted(set().union(*shown)):
        is_shown = np.array([group in each for each in shown])
        total, count = (members[group] @ (each * is_shown) for each in (ranks, answered))
        between += total**2 / np.maximum(count, 1)
        shown_sum += total
        shown_count += count
    between += shown_sum**2 / np.maximum(counts - shown_count, 1)  # The ranks sum to zero.
    statistics: NDArray = between * ((counts - 1) / np.maximum((ranks**2).sum(axis=0), 1e-9))
    return statistics
