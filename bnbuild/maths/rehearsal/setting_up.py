"""What a rehearsal needs, where the study cannot yet say."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from bnbuild.maths.network import Network, Node
from structure.maths.graph import Structure
from variables.maths.definitions import TARGETS


def roles_in(network: Network, named: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """The targets and the findings. With no categories, the causes, given the final effects."""
    if targets := list(named) or [node.name for node in network.nodes if node.category in TARGETS]:
        return targets, [name for name in network.names if name not in targets]
    causes = {cause for cause, _ in network.links} or set(network.names)
    return sorted(causes), [name for name in network.names if name not in causes]


def invented_network(structure: Structure, seed: int) -> Network:
    """Random tables, in which normal states are common and causes make the others likelier."""
    rng, nodes = np.random.default_rng(seed), []
    for name in structure.order:
        variable, parents = structure[name], structure.parents(name)
        count = len(variable.states)
        log_odds = rng.uniform(-3.5, -1, count)
        for parent in map(structure.__getitem__, parents):
            effects = rng.normal(1.5, 0.8, (len(parent.states), count))
            effects[parent.normal] = 0
            log_odds = log_odds[..., None, :] + effects
        log_odds[..., variable.normal] = 0
        table = softmax(log_odds, axis=-1)
        roles = variable.category.value, variable.normal, variable.serious
        nodes.append(Node(name, variable.states, parents, table, *roles))
    return Network(tuple(nodes))
