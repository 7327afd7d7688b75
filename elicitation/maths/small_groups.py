"""Describing a panel without pointing at anyone in it."""

from collections import Counter
from collections.abc import Iterable

OTHERS = "Others, pooled"


def pooled_counts(labels: Iterable[str], smallest: int) -> list[tuple[str, int]]:
    """Small groups are pooled. So is the next smallest, where subtraction would leave too few."""
    groups = sorted(Counter(labels).items(), key=lambda pair: (-pair[1], pair[0]))
    pooled = 0
    while groups and (groups[-1][1] < smallest or 0 < pooled < smallest):
        pooled += groups.pop()[1]
    return groups + [(OTHERS, pooled)] * bool(pooled) if groups else []
