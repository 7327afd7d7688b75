"""Cycles among links that need not form a structure yet."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from structure.maths.graph import Link
from variables.maths.definitions import Category, Definition, usual_care_among

# From usual care to the other treatments, which inherit every link into it.
Heirs = Mapping[str, Collection[str]]


def heirs_among(variables: Sequence[Definition]) -> Heirs:
    usual_care = usual_care_among(variables)
    treatments = {v.name for v in variables if v.category is Category.TREATMENT}
    return {usual_care: treatments - {usual_care}} if usual_care else {}


def on_cycles(links: Collection[Link], heirs: Heirs) -> set[Link]:
    effects = defaultdict[str, set[str]](set)
    for link in links:
        effects[link.cause] |= _ends(link, heirs)
    return {link for link in links if link.cause in _reached(effects, _ends(link, heirs))}


def closing_links(strongest_first: Iterable[Link], heirs: Heirs) -> list[Link]:
    """The links to leave out. Each would close a cycle of stronger links that stay."""
    effects, closing = defaultdict[str, set[str]](set), []
    for link in strongest_first:
        if link.cause in _reached(effects, _ends(link, heirs)):
            closing.append(link)
        else:
            effects[link.cause] |= _ends(link, heirs)
    return closing


def way_back(link: Link, links: Sequence[Link], heirs: Heirs) -> list[Link]:
    """The fewest of `links` with which it forms a cycle. Empty if there is none."""
    ways: dict[str, list[Link]] = {end: [] for end in sorted(_ends(link, heirs))}
    reached = list(ways)
    for name in reached:
        for step in (each for each in links if each.cause == name):
            for end in sorted(_ends(step, heirs) - ways.keys()):
                ways[end] = [*ways[name], step]
                reached.append(end)
    return ways.get(link.cause, [])


def _ends(link: Link, heirs: Heirs) -> set[str]:
    return {link.effect, *heirs.get(link.effect, ())}


def _reached(effects: Mapping[str, set[str]], start: set[str]) -> set[str]:
    reached, waiting = set(start), list(start)
    while waiting:
        new = effects.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
