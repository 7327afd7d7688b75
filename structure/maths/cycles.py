"""Cycles among links that need not form a structure yet."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from structure.maths.graph import Link


def on_cycles(links: Collection[Link]) -> set[Link]:
    effects = defaultdict(set)
    for cause, effect in links:
        effects[cause].add(effect)
    return {link for link in links if _leads_back(effects, link)}


def closing_links(strongest_first: Iterable[Link]) -> list[Link]:
    """The links to leave out. Each would close a cycle of stronger links that stay."""
    effects, closing = defaultdict[str, set[str]](set), []
    for link in strongest_first:
        if _leads_back(effects, link):
            closing.append(link)
        else:
            effects[link.cause].add(link.effect)
    return closing


def _leads_back(effects: Mapping[str, set[str]], link: Link) -> bool:
    reached, waiting = {link.effect}, [link.effect]
    while waiting:
        new = effects.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return link.cause in reached
