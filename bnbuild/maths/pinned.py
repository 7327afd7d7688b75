"""Draws in which a published prevalence holds.

The update makes the rows' errors cancel in the prevalence only to first order. A rare state's
chance is convex in them, so plain draws would put the prevalence too high, and spread it too far.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.network import FloatArray, Network

STEP = 1e-4  # The share of each draw's error that gives its first-order effect.
MOST_PASSES = 30
SETTLED = 1e-4  # In log shares.
TINY = 1e-300


def pin_prevalences(
    network: Network, draws: Mapping[str, FloatArray], stated: Mapping[str, Sequence[int]]
) -> dict[str, FloatArray]:
    """`stated` has the states whose prevalence is published. In each draw, the variable's rows
    shift alike until its prevalence is the first-order one. A row with no error stays."""
    engine, result = Engine(network), dict(draws)
    tables = {node.name: node.table[..., None] for node in network.nodes}
    near = {
        name: _normalised(tables[name] * (drawn / tables[name].clip(TINY)) ** STEP)
        for name, drawn in draws.items()
    }
    for name in (name for name in network.order if name in stated):
        places = np.arange(len(network[name].states))
        groups = np.where(np.isin(places, stated[name]), places, -1)
        together = (groups[:, None] == groups).astype(float)  # The other states count as one.
        centre = _log_shares(engine, name, together, {})
        wanted = np.exp(centre + (_log_shares(engine, name, together, near) - centre) / STEP)
        wanted = np.log((wanted / (wanted / together.sum(axis=1)[:, None]).sum(axis=0)).clip(TINY))
        is_free = np.ptp(draws[name], axis=-1, keepdims=True).any(axis=-2, keepdims=True)
        for _ in range(MOST_PASSES):
            miss = wanted - _log_shares(engine, name, together, result)
            if np.abs(miss).max() < SETTLED:
                break
            result[name] = _normalised(result[name] * np.exp(is_free * miss.clip(-1, 1)))
    return result


def _log_shares(
    engine: Engine, name: str, together: FloatArray, draws: Mapping[str, FloatArray]
) -> FloatArray:
    """By states and draws, the log prevalence of each state's group."""
    shares = engine.posteriors(encode(engine.network, [{}]), [name], draws).marginals[name]
    return np.log((together @ shares.T).clip(TINY))


def _normalised(draws: FloatArray) -> FloatArray:
    return draws / draws.sum(axis=-2, keepdims=True)
