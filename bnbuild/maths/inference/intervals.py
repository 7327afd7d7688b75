"""90% intervals for posteriors, from draws of a network's tables."""

from collections.abc import Mapping, Sequence

import numpy as np

from bnbuild.maths.inference.engine import Engine
from bnbuild.maths.inference.factors import Findings
from bnbuild.maths.network import FloatArray

ENDS = (0.05, 0.95)
MOST_HELD = 8_000_000  # Drawn probabilities that are in memory at once: 64 MB.


def intervals(
    engine: Engine, findings: Findings, targets: Sequence[str], draws: Mapping[str, FloatArray]
) -> dict[str, FloatArray]:
    """By target: cases by states by the low and high ends. An impossible case's are zero."""
    if len(findings) == 1 or not targets:
        drawn = engine.posteriors(findings[:1], targets, draws).marginals
        return {name: np.quantile(each, ENDS, axis=0).T[None] for name, each in drawn.items()}
    count = next(iter(draws.values())).shape[-1]
    sizes = [len(engine.network[name].states) for name in targets]
    distinct, places = np.unique(findings, axis=0, return_inverse=True)
    ends = np.empty((len(distinct), sum(sizes), len(ENDS)))
    step = max(1, MOST_HELD // (count * sum(sizes)))
    for start in range(0, len(distinct), step):
        cases = distinct[start : start + step]
        held = np.empty((len(cases), sum(sizes), count))
        for draw in range(count):
            tables = {name: each[..., draw] for name, each in draws.items()}
            marginals = engine.with_tables(tables).posteriors(cases, targets).marginals
            held[..., draw] = np.hstack([marginals[name] for name in targets])
        ends[start : start + step] = np.moveaxis(np.quantile(held, ENDS, axis=-1), 0, -1)
    by_target = np.split(ends[places.ravel()], np.cumsum(sizes)[:-1], axis=1)
    return dict(zip(targets, by_target, strict=True))
