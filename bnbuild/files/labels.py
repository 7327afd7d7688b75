"""How a document names a variable's states."""

from bnbuild.maths.network import Node
from variables.maths.definitions import Category
from variables.maths.states import counted_among


def state_text(node: Node, state: str) -> str:
    """A treatment's "yes" could be read as being given it, so the state is put into words."""
    if node.category != Category.TREATMENT or len(node.states) != 2:
        return state
    improves = counted_among(node.states) if node.improves is None else node.improves
    return "improve if given it" if state == node.states[improves] else "do not improve"
