"""A network's contraction plan and tables, as the data that `evaluate.js` evaluates.

One plan serves every case, because each variable has an indicator: 1 for each state that the
findings leave open. All factors share one array: the indicators, the tables, then the products.
"""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from bnbuild.maths.inference.circuit import SAFE_PROBABILITY
from bnbuild.maths.network import FloatArray, Network
from elicitation.errors import InputError
from structure.maths.plan import ContractionPlan, Scope, first_clique_over, make_plan

MOST_PROBABILITIES = 100_000
MOST_MULTIPLICATIONS = 2_000_000  # In one pass over the plan.
HOPELESS_STEP = 50 * MOST_MULTIPLICATIONS  # Past this, the search for a better plan is given up.
CASES = 100  # A plan is used many times, so it repays that search sooner.
# Drawn log-odds are multiplied by this and stored in 16 bits, which holds odds to 1 part in 2,000.
DRAW_SCALE = 1024
DRAWN_ZERO = -(2**15)


def compile_network(
    network: Network,
    targets: Sequence[str],
    draws: Mapping[str, FloatArray] | None = None,
) -> dict[str, Any]:
    """JSON for `new Evaluator(…)`. With "draws" set to None, it gives no intervals."""
    plan = publishable_plan(network)
    sizes = [len(node.states) for node in network.nodes]
    scopes = [*plan.scopes, *(step.variables[: len(step.shape)] for step in plan.steps)]
    starts = [0, *accumulate(prod(sizes[v] for v in scope) for scope in scopes)]

    def walk(factor: int, variables: Scope) -> list[int]:
        """Where the factor starts, then how far each of the variables' next state lies in it."""
        scope = scopes[factor]
        strides = {v: prod(sizes[w] for w in scope[i + 1 :]) for i, v in enumerate(scope)}
        return [starts[factor], *(strides.get(v, 0) for v in variables)]

    tables = np.concatenate([node.table.ravel() for node in network.nodes])
    return {
        "variables": [{"name": n.name, "states": list(n.states)} for n in network.nodes],
        "targets": list(targets),
        "cells": starts[-1],
        "multiplications": plan.work,
        "steps": [
            [
                [sizes[v] for v in step.variables],
                *(walk(f, step.variables) for f in (step.left, step.right, number)),
            ]
            for number, step in enumerate(plan.steps, len(plan.scopes))
        ],
        "safeProbability": SAFE_PROBABILITY,
        "tables": b64encode(tables.astype("<f8").tobytes()).decode(),
        "draws": _packed_draws(network, draws) if draws else None,
    }


def publishable_plan(network: Network) -> ContractionPlan:
    """Refuses, with the reason, a network that is too large or too slow for a phone."""
    if (cells := sum(node.table.size for node in network.nodes)) > MOST_PROBABILITIES:
        largest = max(network.nodes, key=lambda node: node.table.size)
        raise InputError(
            f"The network is too large to publish: its tables hold {cells:,} probabilities, and "
            f"the limit is {MOST_PROBABILITIES:,}. The largest is that of “{largest.name}”, with "
            f"{largest.table.size:,}. Remove some of its causes or states."
        )
    place = {name: index for index, name in enumerate(network.names)}
    families = [tuple(place[n] for n in (*node.parents, node.name)) for node in network.nodes]
    indicators = [family[-1:] for family in families]
    sizes = [len(node.states) for node in network.nodes]
    scopes = [*indicators, *families]
    if not (clique := first_clique_over(scopes, sizes, HOPELESS_STEP)):
        plan = make_plan(scopes, sizes, CASES)
        if plan.work <= MOST_MULTIPLICATIONS:
            return plan
        clique = plan.largest_clique
    names = ", ".join(f"“{network.names[v]}”" for v in clique[:8])
    raise InputError(
        "The network is too densely linked to publish, because a phone would be too slow: one "
        f"case needs more than the limit of {MOST_MULTIPLICATIONS:,} multiplications. "
        f"Remove some of the links around {names}."
    )


def _packed_draws(network: Network, draws: Mapping[str, FloatArray]) -> dict[str, Any]:
    codes = np.vstack([_drawn_codes(node.table, draws[node.name]) for node in network.nodes]).T
    return {
        "count": len(codes),
        "rows": [node.table.size // len(node.states) for node in network.nodes],
        "scale": DRAW_SCALE,
        "zero": DRAWN_ZERO,
        "codes": b64encode(codes.astype("<i2").tobytes()).decode(),
    }


@np.errstate(divide="ignore")
def _drawn_codes(table: FloatArray, drawn: FloatArray) -> FloatArray:
    """Each state's log-odds against its row's likeliest state, which so needs none, by draws."""
    states = table.shape[-1]
    drawn = drawn.reshape(-1, states, drawn.shape[-1])
    is_likeliest = np.arange(states) == table.reshape(-1, states).argmax(axis=1)[:, None]
    likeliest = drawn[is_likeliest].clip(np.finfo(float).tiny)[:, None]
    codes = np.rint(DRAW_SCALE * np.log(drawn / likeliest)).clip(DRAWN_ZERO + 1, -DRAWN_ZERO - 1)
    return np.where(drawn == 0, DRAWN_ZERO, codes)[~is_likeliest]
