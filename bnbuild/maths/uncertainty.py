"""What is needed to draw a network's tables from their posterior, as a JSON column takes it."""

from base64 import b64decode, b64encode
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.pinned import pin_prevalences
from elicitation.errors import InputError
from probabilities.maths.distributions import SMALLEST

Uncertainty = dict[str, dict[str, Any]]  # By variable. Empty where nothing is known of it.

WHOLE_PANEL = ""  # The source of the errors that every table shares.
DRAWS = 200
MOST_DRAWN = 20_000_000  # Numbers, in all the tables' draws together: 160 MB.
PRIOR_COUNT = 0.5  # Jeffreys' prior, for each state: a row that nobody fell in is wide open.


@dataclass(frozen=True)
class TableErrors:
    """A normal posterior for a table's log shares, with its rows flattened in C order.

    A draw adds `loadings[source] @ z[source]` for each source, where `z[source]` is a standard
    normal vector shared by every table that names the source: the table's own name, usual care's
    for a treatment, "" for what the whole panel shares, or one for those that figures moved.
    """

    loadings: Mapping[str, FloatArray]  # Each is rows by states by the source's rank.
    own: FloatArray  # By row: the SD of further, independent noise on each log share.


def from_errors(errors: Mapping[str, TableErrors]) -> Uncertainty:
    return {
        name: {
            "loadings": {source: _packed(each) for source, each in table.loadings.items()},
            "own": _packed(table.own),
        }
        for name, table in errors.items()
    }


def with_prevalences(
    uncertainty: Uncertainty, stated: Mapping[str, Collection[int]]
) -> Uncertainty:
    """Marks the states whose prevalence is published, for `pin_prevalences`."""
    marked = {name: uncertainty[name] | {"pinned": sorted(own)} for name, own in stated.items()}
    return uncertainty | marked


def from_counts(network: Network, counts: Mapping[str, ArrayLike]) -> Uncertainty:
    """Dirichlet rows whose means are the network's. A variable left out is taken as exact.

    A variable's counts are patients per cell (its table's shape), per row, or one number for all.
    """
    result: Uncertainty = {}
    for name, own in counts.items():
        table, patients = network[name].table, np.asarray(own, dtype=float)
        totals = patients.sum(axis=-1) if patients.ndim == table.ndim else patients
        result[name] = {"patients": np.broadcast_to(totals, table.shape[:-1]).tolist()}
    return result


def table_draws(
    network: Network, uncertainty: Uncertainty, n: int = DRAWS, seed: int = 0
) -> dict[str, FloatArray]:
    """Every variable's table with a last axis of `n` draws.

    Nothing without any uncertainty, or if the draws would hold more than `MOST_DRAWN` numbers.
    """
    from scipy.special import softmax  # Slow to import, and loading the models does not need it.

    if not uncertainty or n * sum(node.table.size for node in network.nodes) > MOST_DRAWN:
        return {}
    draws = {}
    for node in network.nodes:
        own, rng = uncertainty.get(node.name, {}), _generator(seed, "table", node.name)
        if "loadings" in own:
            logs = np.log(node.table.clip(SMALLEST)).reshape(-1, len(node.states), 1)
            noise = rng.standard_normal((len(logs), len(node.states), n))
            logs = logs + _unpacked(own["own"])[:, None, None] * noise
            for source, packed in sorted(own["loadings"].items()):
                loadings = _unpacked(packed)
                z = _generator(seed, "source", source).standard_normal((loadings.shape[-1], n))
                logs += np.tensordot(loadings, z, axes=1)
            shares = softmax(logs, axis=1).reshape(*node.table.shape, n)
        elif "patients" in own:
            totals = np.array(own["patients"])[..., None] + PRIOR_COUNT * len(node.states)
            shares = rng.gamma((node.table * totals)[..., None], size=(*node.table.shape, n))
        else:
            shares = np.repeat(node.table[..., None], n, axis=-1)
        draws[node.name] = _possible(shares, node.table[..., None])
    stated = {name: own["pinned"] for name, own in uncertainty.items() if "pinned" in own}
    return pin_prevalences(network, draws, stated) if stated else draws


def draws_for_intervals(network: Network, uncertainty: Uncertainty) -> dict[str, FloatArray]:
    """`table_draws`, for someone who asked for intervals and must be told why there are none."""
    if not uncertainty:
        raise InputError("This network holds no uncertainty, so it gives no intervals.")
    if not (draws := table_draws(network, uncertainty)):
        most = MOST_DRAWN // DRAWS
        raise InputError(f"Intervals need a network with at most {most:,} probabilities.")
    return draws


def _generator(seed: int, kind: str, name: str) -> np.random.Generator:
    """Seeded by name, so that draws do not depend on the order of the variables."""
    return np.random.default_rng([seed, *sha256(f"{kind} {name}".encode()).digest()])


def _packed(array: FloatArray) -> dict[str, Any]:
    """Half precision keeps three digits, which is far finer than the draws can show."""
    most = np.finfo(np.float16).max
    data = array.clip(-most, most).astype("<f2").tobytes()
    return {"shape": list(array.shape), "float16": b64encode(data).decode()}


def _unpacked(packed: Mapping[str, Any]) -> FloatArray:
    data = b64decode(packed["float16"])
    return np.frombuffer(data, "<f2").reshape(packed["shape"]).astype(np.float64)


def _possible(shares: FloatArray, table: FloatArray) -> FloatArray:
    """A draw rules out exactly what the table does."""
    kept = np.maximum(shares, np.minimum(table, SMALLEST)) * (table > 0)
    return kept / kept.sum(axis=-2, keepdims=True)


def rearranged(own: Mapping[str, Any], rows: np.ndarray, states: list[int]) -> dict[str, Any]:
    """One table's uncertainty. `rows` has the new shape, and holds each row's old place."""
    if "loadings" in own:
        loadings = {
            source: _packed(_unpacked(packed)[rows.ravel()][:, states])
            for source, packed in own["loadings"].items()
        }
        moved = {"loadings": loadings, "own": _packed(_unpacked(own["own"])[rows.ravel()])}
        pinned = [new for new, old in enumerate(states) if old in own.get("pinned", ())]
        return moved | ({"pinned": pinned} if pinned else {})
    return {"patients": np.ravel(own["patients"])[rows].tolist()} if "patients" in own else {}
