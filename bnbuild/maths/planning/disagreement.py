"""How far the panel's disagreement on each question moves the targets."""

import numpy as np

from bnbuild.maths.build import node_of
from bnbuild.maths.fitting.design import question_of
from bnbuild.maths.fitting.model import Model
from bnbuild.maths.fitting.scale import floored
from bnbuild.maths.fitting.table import TableFit
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.planning.influence import slopes
from probabilities.maths.answers import Question
from structure.maths.graph import Structure
from variables.maths.definitions import TARGETS


def most_disputed(structure: Structure, model: Model) -> list[Question]:
    """Every question with a figure, by its answers' spread times its pull on the targets."""
    targets = sorted(v.name for v in structure.variables if v.category in TARGETS)
    network = Network(
        tuple(node_of(structure, n, floored(model.table_of(n))) for n in structure.order)
    )
    observed = set(structure.order) - set(targets)
    moves = slopes(structure, network, targets, observed, np.random.default_rng(0))
    scored = []
    for name, table in model.tables.items():
        if table.seen.rows:
            spreads = _spreads(table, model.people.noise)
            moved = spreads * _pulls(table, moves[name])
            for row, move, spread in zip(table.seen.rows, moved, spreads, strict=True):
                scored.append((-move, -spread, question_of(structure, name, row)))
    return [question for *_, question in sorted(scored)]


def _spreads(table: TableFit, noise: float) -> FloatArray:
    """Each row's SD in log-odds. The study's noise counts as one more answer, for a lone one."""
    points, row = table.answers.stated, table.seen.row
    counts = np.bincount(row)
    means = table.answers.in_row @ points / counts[:, None]
    squares = np.bincount(row, ((points - means[row]) ** 2).mean(axis=1))
    return np.sqrt((squares + noise**2) / counts)


def _pulls(table: TableFit, moves: FloatArray) -> FloatArray:
    """The targets' mean change as each answered row moves, with the rows inferred from it."""
    every, answered = table.design.every_row(), table.design.array(table.seen.rows)
    whole = table.covariance(every, answered)[1]
    covariance = np.einsum(
        "iaja->ij", whole.reshape(len(every), len(table.away), len(answered), -1)
    )
    own = covariance[table.design.places(table.seen.rows), np.arange(len(answered))]
    along = np.tensordot((covariance / own.clip(1e-12)).T.astype(np.float32), moves, 1)
    return np.linalg.norm(along, axis=1).sum(axis=1, dtype=float)
