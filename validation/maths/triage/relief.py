"""ReliefF (Kononenko, 1994): how well each feature tells near patients of other classes apart."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.network import FloatArray


def relief_weights(features: FloatArray, outcomes: NDArray[np.intp], neighbours: int) -> FloatArray:
    """The mean gap to the nearest of other classes, less that to the nearest of one's own.

    Gaps are shares of a feature's range, which may not be 0. Other classes count by their size.
    """
    from scipy.spatial.distance import pdist, squareform

    scaled = features / np.ptp(features, axis=0)
    distances = squareform(pdist(scaled, "cityblock")).round(9)  # So that equals tie.
    np.fill_diagonal(distances, np.inf)
    classes = [np.flatnonzero(outcomes == outcome) for outcome in np.unique(outcomes)]
    weights = np.zeros(scaled.shape[1])
    for own, other in product(classes, repeat=2):
        order = distances[np.ix_(own, other)].argsort(axis=1, kind="stable")
        nearest = other[order[:, : min(neighbours, len(other) - (other is own))]]
        share = -1 if other is own else len(other) / (len(outcomes) - len(own))
        patients = scaled[own]
        for each in nearest.T:
            weights += share * np.abs(scaled[each] - patients).sum(axis=0) / nearest.shape[1]
    return weights / len(outcomes)
