from itertools import combinations
from math import prod
from random import Random

import networkx as nx
import pytest

from structure.maths.plan import _least_fill_order


@pytest.mark.parametrize("seed", range(10))
def test_each_variable_eliminated_is_the_cheapest_when_costs_are_counted_afresh(seed):
    chance = Random(seed)
    sizes = [chance.randint(1, 4) for _ in range(25)]
    scopes = [tuple(chance.sample(range(25), chance.randint(1, 4))) for _ in range(30)]
    graph = nx.compose_all(map(nx.complete_graph, scopes))

    def cost(variable):
        unlinked = sum(not graph.has_edge(*pair) for pair in combinations(graph[variable], 2))
        return unlinked, prod(sizes[each] for each in (variable, *graph[variable]))

    for variable, around in _least_fill_order(scopes, sizes):
        assert (cost(variable), around) == (min(map(cost, graph)), set(graph[variable]))
        graph.add_edges_from(combinations(around, 2))
        graph.remove_node(variable)
    assert not graph
