"""One smooth surface through rehearsals of several sizes, so that each informs the others."""

from collections.abc import Mapping

import numpy as np

FEWEST_SIZES = 6
LEAST_ERROR = 1e-3

Size = tuple[int, int]  # Panellists, and questions each.


def smoothed(errors: Mapping[Size, float]) -> dict[Size, float]:
    """Least squares in logarithms: linear in each of a size's two figures, and curved in their
    product, since the first answers help most. Too few sizes give nothing."""
    if len(errors) < FEWEST_SIZES:
        return {}
    logs = np.log(list(errors))
    design = np.column_stack([np.ones(len(logs)), logs, logs.sum(axis=1) ** 2])
    found = np.log(np.maximum(list(errors.values()), LEAST_ERROR))
    fitted = design @ np.linalg.lstsq(design, found)[0]
    return dict(zip(errors, np.exp(fitted).tolist(), strict=True))
