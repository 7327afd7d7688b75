"""Release 0.1.0's stored uncertainty, as `TableErrors`. The numbers here are that release's.

It stored a Gaussian process over each table's rows: a model's effects plus departures from the
model, with the rows that were answered and the variance of each.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bnbuild.maths.fitting.design import matching_states
from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.uncertainty import TableErrors, Uncertainty, from_errors
from probabilities.maths.distributions import SMALLEST

BASELINE_SD, EFFECT_SD = 3.0, 2.0
LIKENESS = 0.25  # The correlation between the departures of two rows that differ in one parent.
POINTS_PER_UNIT = 15.0  # Points of a range's scale that count as one unit of log-odds.
MOST_RANK = 128  # A table with more rows keeps each row's variance, and its main correlations.


def upgraded(network: Network, uncertainty: Uncertainty) -> Uncertainty:
    """Entries in any other form stay as they are."""
    old = {name: own for name, own in uncertainty.items() if "spread" in own}
    errors: dict[str, TableErrors] = {}
    for name in sorted(old, key=lambda name: bool(old[name]["baseline"])):
        node, baseline = network[name], old[name]["baseline"]
        inherited = _inherited(errors[baseline], network[baseline], node) if baseline else None
        errors[name] = _errors(node, old[name]["spread"], inherited)
    return uncertainty | from_errors(errors)


def _errors(node: Node, spread: Mapping[str, Any], inherited: TableErrors | None) -> TableErrors:
    from scipy.linalg import helmert  # Slow to import, and a migration imports this module.

    shape, k = node.table.shape[:-1], len(node.states)
    asked = [int(np.ravel_multi_index(row, shape)) for row in spread["rows"]]
    root, left, gain = _posterior(spread, np.array(list(np.ndindex(shape)), dtype=int), asked)
    if spread["flat"] is None:
        slopes = np.broadcast_to(helmert(k).T / np.sqrt(2), (len(root), k, k - 1))
        left = left / 2
    else:
        shares = node.table.clip(SMALLEST).reshape(-1, k)
        slopes = _range_slopes(shares, spread["flat"])
        # Independent noise that moves the row's shares as far, on average, as the slopes would.
        centred = slopes - np.einsum("rs,rsd->rd", shares, slopes)[:, None]
        left = left * np.einsum("rs,rsd->r", shares, centred**2)
        left /= (1 - (shares**2).sum(axis=1)).clip(SMALLEST)
    own = np.einsum("rsd,rj->rsdj", slopes, root).reshape(len(root), k, -1)
    if spread["rival"] is not None:
        own = np.dstack([own, np.array(spread["rival"])])
    loadings = {node.name: own}
    if inherited and spread["flat"] is None:
        # The treatment's own answers take away what they reveal of usual care's errors.
        for source, loading in inherited.loadings.items():
            loadings[source] = loading - np.tensordot(gain, loading[asked], axes=1)
        kept = inherited.own.copy()
        kept[asked] *= 1 - gain[asked].diagonal()
        left = left + kept**2
    return TableErrors(loadings, np.sqrt(left))


def _posterior(
    spread: Mapping[str, Any], rows: np.ndarray, asked: list[int]
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """A pivoted Cholesky root of the rows' covariance, the variance that it leaves in each row,
    and how far each row follows each answer."""
    columns = [np.array(basis)[rows[:, axis]] for axis, basis in enumerate(spread["bases"])]
    matrix = np.hstack([np.ones((len(rows), 1)), *columns])
    is_effect = np.arange(matrix.shape[1]) > 0
    effects = matrix * np.where(is_effect, EFFECT_SD, BASELINE_SD)
    if spread["hazards"] is not None:
        hazards = np.array(spread["hazards"])
        alone = hazards + hazards[0] * is_effect
        effects *= np.expm1(-alone) / np.expm1(-matrix @ hazards)[:, None]

    def prior(places: list[int]) -> FloatArray:
        differences = (rows[:, None] != rows[places]).sum(axis=-1)
        return effects @ effects[places].T + spread["departure"] * LIKENESS**differences

    cross = prior(asked)
    gain = cross @ np.linalg.inv(cross[asked] + np.diag(spread["variances"]))
    left = (effects**2).sum(axis=1) + spread["departure"] - (gain * cross).sum(axis=1)
    root = np.zeros((len(rows), 0))
    while root.shape[1] < MOST_RANK and left.max() > 1e-8:
        pivot = int(left.argmax())
        column = prior([pivot])[:, 0] - gain @ cross[pivot] - root @ root[pivot]
        root = np.column_stack([root, column / np.sqrt(left[pivot])])
        left = left - root[:, -1] ** 2
    return root, left.clip(0), gain


def _range_slopes(shares: FloatArray, flat: float) -> FloatArray:
    """How each log share moves with a range's centre and its log variance; the flat part stays."""
    k = shares.shape[1]
    middles = (np.arange(k) + 0.5) * 100 / k
    judged = np.maximum(shares - flat / k, 0)
    weights = judged / judged.sum(axis=1, keepdims=True)
    offsets = middles - (weights @ middles)[:, None]
    variance = (weights * offsets**2).sum(axis=1, keepdims=True) + (100 / k) ** 2 / 12
    slopes = np.stack([POINTS_PER_UNIT * offsets / variance, (offsets**2 / variance - 1) / 2], -1)
    return slopes * (judged / shares)[..., None]


def _inherited(errors: TableErrors, baseline: Node, node: Node) -> TableErrors:
    """Usual care's errors for the patients in each row of another treatment's table."""
    added = [axis for axis, parent in enumerate(node.parents) if parent not in baseline.parents]
    places = np.arange(len(errors.own)).reshape(baseline.table.shape[:-1])
    rows = np.broadcast_to(np.expand_dims(places, added), node.table.shape[:-1]).ravel()
    states = matching_states(node.states, baseline.states, (None, None))
    loadings = {source: each[rows][:, states] for source, each in errors.loadings.items()}
    return TableErrors(loadings, errors.own[rows])
