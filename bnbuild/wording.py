"""Probabilities as people read them."""

import math

from bnbuild.maths.network import Node
from variables.maths.definitions import Category
from variables.maths.states import counted_among


def state_words(node: Node, state: str) -> str:
    """What a probability is of. A treatment's “yes” would read as the share who are given it."""
    if node.category != Category.TREATMENT or len(node.states) != 2:
        return state
    improves = counted_among(node.states) if node.improves is None else node.improves
    return "share who improve" if state == node.states[improves] else "share who do not improve"


def percent_text(percent: float) -> str:
    """One decimal place, or more where two significant figures need it at either end."""
    nearest_end = round(min(percent, 100 - percent), 10)
    places = 1 - math.floor(math.log10(nearest_end)) if 0 < nearest_end < 1 else 1
    return f"{percent:.{places}f}".rstrip("0").rstrip(".")
