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
    if not targets:
        return {}
    count = next(iter(draws.values())).shape[-1]
    sizes = [len(engine.network[name].states) for name in targets]
    distinct, places = np.unique(findings, axis=0, return_inverse=True)

    def posteriors(
        using: Engine, cases: Findings, drawn: Mapping[str, FloatArray] | None = None
    ) -> FloatArray:
        marginals = using.posteriors(cases, targets, drawn).marginals
        return np.hstack([marginals[name] for name in targets])

    def by_draw(cases: Findings) -> FloatArray:
        """Draws by cases by states. The engine takes many of either at once, so loop the fewer."""
        if len(distinct) <= count:
            return np.stack([posteriors(engine, case[None], draws) for case in cases], axis=1)
        tables = ({name: each[..., draw] for name, each in draws.items()} for draw in range(count))
        return np.stack([posteriors(engine.with_tables(each), cases) for each in tables])

    step = max(1, MOST_HELD // (count * sum(sizes)))
    blocks = (distinct[start : start + step] for start in range(0, len(distinct), step))
    ends = np.hstack([np.quantile(by_draw(block), ENDS, axis=0) for block in blocks])
    by_case = np.moveaxis(ends, 0, -1)[places.ravel()]
    return dict(zip(targets, np.split(by_case, np.cumsum(sizes)[:-1], axis=1), strict=True))
