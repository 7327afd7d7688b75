"""What a scenario can tell validators, and what they are asked about."""

from dataclasses import dataclass, replace

from bnbuild.maths.network import Network, Node
from bnbuild.maths.roles import suggested_categories
from variables.maths.definitions import Category
from variables.maths.states import NEGATIVE, affirmed_state, counted_among


@dataclass(frozen=True)
class Target:
    name: str
    category: str
    states: tuple[str, ...]  # Those asked: one of two, or all of more than two.
    present: tuple[str, ...]  # Those that mean "has it", or for a treatment "improves".


def targets_of(network: Network) -> list[Target]:
    """Judgement factors, then treatments, by name: the order must not hint at the answer."""
    nodes, kinds = _by_name(network), (Category.JUDGEMENT, Category.TREATMENT)
    if not is_categorised(network):
        suggested = suggested_categories(network)
        nodes = [replace(node, category=suggested[node.name].value) for node in nodes]
    return [target_of(node) for kind in kinds for node in nodes if node.category == kind]


def observable(network: Network) -> list[Node]:
    """Risk factors, then signs and symptoms, each by name."""
    nodes = _by_name(network)
    if not is_categorised(network):
        return nodes
    return [n for kind in (Category.RISK, Category.SIGN) for n in nodes if n.category == kind]


def is_categorised(network: Network) -> bool:
    """Without categories, any variable can be a finding, and the targets are only suggested."""
    return any(node.category for node in network.nodes)


def _by_name(network: Network) -> list[Node]:
    return sorted(network.nodes, key=lambda node: node.name.casefold())


def target_of(node: Node) -> Target:
    # The normal state is the commonest, and that can be "yes" or "mild", so names come first.
    present = tuple(state for state in node.states if not NEGATIVE.fullmatch(state))
    if len(present) != len(node.states) - 1:
        present = tuple(state for index, state in enumerate(node.states) if index != node.normal)
    if len(node.states) > 2:
        return Target(node.name, node.category, node.states, present)
    if node.category == Category.TREATMENT:
        improves = counted_among(node.states) if node.improves is None else node.improves
        present = (node.states[improves],)
    elif affirmed := affirmed_state(node.states):
        present = (affirmed,)
    elif node.counted is not None:
        present = (node.states[node.counted],)
    asked = present if node.counted is None else (node.states[node.counted],)
    return Target(node.name, node.category, asked, present)
