"""Panellists' ordered lists, and the rank that each gives a variable."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from variables.maths.definitions import Category

Ranks = dict[Category, list[Fraction]]


@dataclass(frozen=True)
class Placement:
    panellist: str
    variable: str
    category: Category
    position: int  # Smaller is higher. Gaps do not matter.
    round: int = 1


@dataclass(frozen=True)
class Abstention:
    """A variable that someone marked as outside their expertise."""

    panellist: str
    variable: str
    round: int = 1


def abstainers(
    abstentions: Iterable[Abstention], placements: Iterable[Placement], merges: Mapping[str, str]
) -> Counter[str]:
    """How many abstained on each variable. Placing a duplicate of it is no abstention."""
    abstained = {(each.panellist, merged_into(each.variable, merges)) for each in abstentions}
    placed = {(each.panellist, merged_into(each.variable, merges)) for each in placements}
    return Counter(variable for _panellist, variable in abstained - placed)


def ranks_by_variable(
    placements: Iterable[Placement], merges: Mapping[str, str], declined: Collection[str]
) -> dict[str, Ranks]:
    """Each rank runs from 1, for the top of a list, down to 0."""
    ranks: dict[str, Ranks] = defaultdict(lambda: defaultdict(list))
    for (_, category), entries in _lists(placements, merges, declined).items():
        last = len(entries) - 1
        for index, (_, variable) in enumerate(sorted(entries)):
            ranks[variable][category].append(Fraction(last - index, last) if last else Fraction(1))
    return dict(ranks)


def _lists(
    placements: Iterable[Placement], merges: Mapping[str, str], declined: Collection[str]
) -> dict[tuple[str, Category], list[tuple[int, str]]]:
    """Someone who placed both of a merged pair counts once, at the higher position."""
    categories = list(Category)
    highest: dict[tuple[str, str], Placement] = {}
    for placed in sorted(placements, key=lambda p: (p.position, categories.index(p.category))):
        if (variable := merged_into(placed.variable, merges)) not in declined:
            highest.setdefault((placed.panellist, variable), placed)
    lists = defaultdict(list)
    for (panellist, variable), placed in highest.items():
        lists[panellist, placed.category].append((placed.position, variable))
    return lists


def merged_into(variable: str, merges: Mapping[str, str]) -> str:
    for _ in range(len(merges) + 1):
        if variable not in merges:
            return variable
        variable = merges[variable]
    raise ValueError(f"The merges of {variable} run in a circle.")
