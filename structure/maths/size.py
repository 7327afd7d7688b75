"""Whether a structure's tables are small enough to build, and its network to compute."""

import math
from collections.abc import Iterator
from functools import lru_cache

from structure.maths.graph import Link, Structure
from structure.maths.plan import MEMORY_LIMIT, make_plan

MAX_CELLS = 1_000_000
# Orders are found greedily, so a query on part of a network can need more than the whole.
STRUCTURE_LIMIT = MEMORY_LIMIT // 2
MOST_RECONSIDERED = 40  # Checking each link takes a new plan, while a page is loading.


def size_problems(structure: Structure, name: str) -> Iterator[str]:
    cells = math.prod(len(structure[each].states) for each in (name, *structure.parents(name)))
    if cells > MAX_CELLS:
        yield (
            f"The table for “{name}” would have {cells:,} cells, and the limit is {MAX_CELLS:,}. "
            "Give it fewer parents, or give them fewer states."
        )


def density_problems(structure: Structure) -> Iterator[str]:
    if links := links_to_cut(structure):
        named = ", ".join(f"“{cause} → {effect}”" for cause, effect in links)
        yield f"The network would be too densely linked to compute. Drop these links: {named}."


@lru_cache(maxsize=32)  # The links page calls this on every request.
def links_to_cut(structure: Structure) -> tuple[Link, ...]:
    """Links without which one patient's probabilities fit in memory, whatever the findings."""
    cut: list[Link] = []
    while clique := _oversized_clique(structure, cut):
        kept = sorted(set(structure.links) - set(cut))
        if not kept:
            return ()  # One variable's own table is too large, which `size_problems` reports.
        effects = [[link for link in kept if link.cause == name] for name in clique]
        fewest = min([links for links in effects if links] or [kept[:1]], key=len)
        cut.extend(fewest)
    for link in cut[:MOST_RECONSIDERED]:
        if not _oversized_clique(structure, fewer := [other for other in cut if other != link]):
            cut = fewer
    return tuple(sorted(cut))


def _oversized_clique(whole: Structure, cut: list[Link]) -> list[str]:
    """The variables of the largest step of inference, or none if it fits in memory."""
    structure = Structure(whole.variables, tuple(set(whole.links) - set(cut)))
    names = sorted(structure.order)
    place = {name: index for index, name in enumerate(names)}
    scopes = [tuple(place[n] for n in (*structure.parents(name), name)) for name in names]
    sizes = [len(structure[name].states) for name in names]
    if not scopes:
        return []
    plan = make_plan([*((index,) for index in place.values()), *scopes], sizes)
    return (
        [names[index] for index in plan.largest_clique]
        if plan.bytes_per_case > STRUCTURE_LIMIT
        else []
    )
