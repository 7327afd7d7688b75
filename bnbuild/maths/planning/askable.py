"""Which rows describe patients who exist."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bnbuild.maths.fitting.design import IntArray
from bnbuild.maths.fitting.scale import points_of, shares_of
from bnbuild.maths.fitting.table import TableFit
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.sampling import sample_patients
from variables.maths.definitions import Category

PATIENTS = 10_000
RAREST = 1 / 1000  # Of the patients, for several causes to be asked together.


def frequencies(network: Network, rng: np.random.Generator) -> dict[str, FloatArray]:
    """By variable, the share of patients who fall in each row."""
    states = dict(zip(network.names, sample_patients(network, PATIENTS, rng).T, strict=True))
    result = {}
    for node in network.nodes:
        places = np.zeros(PATIENTS, dtype=np.intp)
        for parent, size in zip(node.parents, node.table.shape, strict=False):
            places = places * size + states[parent]
        result[node.name] = np.bincount(places, minlength=node.table[..., 0].size) / PATIENTS
    return result


def understated(
    network: Network, tables: Mapping[str, TableFit], sds: Mapping[str, float]
) -> Network:
    """Each table moved towards normal by its doubt, so that no guess makes patients up."""
    return Network(
        tuple(
            replace(n, table=shares_of(points_of(n.table) - sds[n.name] * tables[n.name].away))
            for n in network.nodes
        )
    )


def askable(table: TableFit, rows: IntArray, frequency: FloatArray) -> np.ndarray:
    structure, name = table.structure, table.name
    parents = [structure[parent] for parent in structure.parents(name)]
    present = rows != [parent.normal for parent in parents]
    serious = np.array([parent.serious for parent in parents], dtype=bool)
    exists = (present.sum(axis=1) < 2) | (frequency >= RAREST) & (present[:, serious].sum(1) < 2)
    if not table.usual_care:
        return exists
    # Nobody treats a patient with nothing wrong, and a serious condition has its own pathway.
    linked = np.array([parent.name in structure.own_parents(name) for parent in parents], bool)
    treated = np.array([p.category is Category.JUDGEMENT for p in parents], bool) & (
        linked | ~serious
    )
    has_condition = present[:, treated].any(axis=1) | ~treated.any()
    refused = [
        row for row, tally in table.seen.tallies.items() if tally.never_offer > tally.figures
    ]
    is_refused = np.isin(table.design.places(rows), table.design.places(refused))
    return exists & has_condition & ~present[:, serious & ~linked].any(axis=1) & ~is_refused
