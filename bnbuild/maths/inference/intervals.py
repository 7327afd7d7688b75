"""90% intervals for posteriors, from draws of a network's tables."""

from collections.abc import Mapping, Sequence

import numpy as np

from bnbuild.maths.inference.engine import Engine
from bnbuild.maths.inference.factors import Findings
from bnbuild.maths.network import FloatArray

ENDS = (0.05, 0.95)
MOST_HELD = 1_000_000  # Drawn probabilities that are in memory at once: 8 MB.


def intervals(
    engine: Engine, findings: Findings, targets: Sequence[str], draws: Mapping[str, FloatArray]
) -> dict[str, FloatArray]:
    """By target: cases by states by the low and high ends. An impossible case's are zero."""
    if not targets:
        return {}
    count = next(iter(draws.values())).shape[-1]
    sizes = [len(engine.network[name].states) for name in targets]
    distinct, places = np.unique(findings, axis=0, return_inverse=True)

    def ends_of(cases: Findings) -> FloatArray:
        """One case at a time, because its own findings cut most of the network away."""
        drawn = np.empty((len(cases), sum(sizes), count))
        for case, own in zip(cases, drawn, strict=True):
            marginals = engine.posteriors(case[None], targets, draws).marginals
            np.concatenate([marginals[name].T for name in targets], out=own)
        return np.quantile(drawn, ENDS, axis=-1)

    step = max(1, MOST_HELD // (count * sum(sizes)))
    blocks = (distinct[start : start + step] for start in range(0, len(distinct), step))
    ends = np.hstack([*map(ends_of, blocks)])
    by_case = np.moveaxis(ends, 0, -1)[places.ravel()]
    return dict(zip(targets, np.split(by_case, np.cumsum(sizes)[:-1], axis=1), strict=True))
