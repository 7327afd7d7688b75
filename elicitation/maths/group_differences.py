"""Whether groups answered an item differently, allowing for how many items were compared."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from scipy.stats import rankdata

from elicitation.maths.groups import NO_GROUP, shown_groups

LEVEL = 0.05
SHUFFLES = 999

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
    answered = np.isfinite(values).astype(float)
    counts = answered.sum(axis=0)
    ranks = (rankdata(values, axis=0) - (counts + 1) / 2) * answered
    shown = [shown_groups(labels[column > 0]) for column in answered.T]
    shuffled = np.random.default_rng(0).permuted(np.tile(labels, (SHUFFLES, 1)), axis=1)
    orders = np.vstack([labels, shuffled])

    between, shown_sum, shown_count = np.zeros((3, len(orders), len(items)))
    for group in sorted(set().union(*shown)):
        is_shown, members = np.array([group in each for each in shown]), orders == group
        total, count = members @ ranks * is_shown, members @ answered * is_shown
        between += total**2 / np.maximum(count, 1)
        shown_sum += total
        shown_count += count
    between += shown_sum**2 / np.maximum(counts - shown_count, 1)  # The ranks sum to zero.
    statistics = (counts - 1) * between / np.maximum((ranks**2).sum(axis=0), 1e-9)
    as_large = statistics.max(axis=1)[:, None] >= statistics[0] - 1e-9
    return [bool(p <= LEVEL) for p in as_large.mean(axis=0)]
