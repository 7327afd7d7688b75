"""Which rows can be asked, and how much an answer to each would reduce the network's error."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bnbuild.maths.build import node_of
from bnbuild.maths.fitting.design import IntArray, Row, question_of, row_of
from bnbuild.maths.fitting.likelihood import EACH_FURTHER_CAUSE
from bnbuild.maths.fitting.model import Model
from bnbuild.maths.fitting.scale import floored, points_of, shares_of
from bnbuild.maths.fitting.table import TableFit
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.planning.influence import slopes
from bnbuild.maths.sampling import rows_met, sample_patients
from probabilities.maths.answers import Question
from probabilities.maths.questions import determining_questions
from structure.maths.graph import Structure
from variables.maths.definitions import TARGETS, Category

PATIENTS = 10_000
RAREST = 1 / 1000  # Of the patients, for several causes to be asked together.
MOST_ROWS = 64  # Of a larger table, the commonest rows and the most influential are weighed.
TABLES_COUNT = 0.3  # A point of the tables' own error, against a point of the targets'.
OWN_PATIENTS = 2.0
LEAST_NOISE = 0.3  # However well people have agreed so far.
ROUGHNESS = 0.1**2  # A variance that every row keeps, in case the fit so far is wrong.


def frequencies(network: Network, rng: np.random.Generator) -> dict[str, FloatArray]:
    """By variable, the share of patients who fall in each row."""
    states = dict(zip(network.names, sample_patients(network, PATIENTS, rng).T, strict=True))
    result = {}
    for node in network.nodes:
        rows = rows_met(node, states)
        result[node.name] = np.bincount(rows, minlength=node.table[..., 0].size) / len(rows)
    return result


def understated(
    network: Network, tables: Mapping[str, TableFit], sds: Mapping[str, float]
) -> Network:
    """Each table moved towards normal by its uncertainty, so that only real cases are asked."""
    return Network(
        tuple(
            replace(n, table=shares_of(points_of(n.table) - sds[n.name] * tables[n.name].away))
            if n.name in tables
            else n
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


@dataclass(eq=False)
class Worth:
    """One variable's rows. The error falls with the trace of `influence @ covariance`."""

    table: TableFit
    rows: list[Row]
    covariance: FloatArray
    noise: FloatArray  # The variance of an answer to each row.
    influence: FloatArray
    is_askable: np.ndarray
    _questions: dict[int, Question] = field(default_factory=dict)

    def question(self, place: int) -> Question:
        if place not in self._questions:
            table = self.table
            self._questions[place] = question_of(table.structure, table.name, self.rows[place])
        return self._questions[place]

    def gains(self) -> FloatArray:
        explained = (self.covariance @ self.influence * self.covariance).sum(axis=1)
        return explained / (self.covariance.diagonal() + self.noise)

    def expect(self, row: Row) -> None:
        """Count on an answer. What it will say does not alter how much it will tell."""
        place = self.rows.index(row)
        column, noise = self.covariance[place], self.noise[place]
        self.covariance = self.covariance - column[:, None] * column / (column[place] + noise)


def weigh(
    structure: Structure,
    model: Model,
    pending: Mapping[str, Sequence[Row]],
    rng: np.random.Generator,
    targets: Sequence[str] | None = None,
    observed: Collection[str] | None = None,
) -> dict[str, Worth]:
    """`pending` has a row for each answer on its way.

    `targets` are by default the judgement factors and treatments, and `observed` all the rest.
    """
    if targets is None:
        targets = sorted(v.name for v in structure.variables if v.category in TARGETS)
    observed = set(structure.order if observed is None else observed) - set(targets)
    tables = model.tables
    # A kept table's zeros would make some of the imagined patients impossible.
    network = Network(
        tuple(node_of(structure, n, floored(model.table_of(n))) for n in structure.order)
    )
    often, moves = frequencies(network, rng), slopes(structure, network, targets, observed, rng)
    worths, places, sds = {}, {}, {}
    variances = np.zeros(max(own.shape[-1] for own in moves.values()))
    for name, table in tables.items():
        places[name] = own = _weighed(table, often[name], moves[name], pending.get(name, ()))
        worths[name] = worth = _unweighted(table, own, max(model.people.noise, LEAST_NOISE))
        sds[name] = np.average(worth.covariance.diagonal(), weights=often[name][own] + 1e-9) ** 0.5
        for row in pending.get(name, ()):
            worth.expect(row)
        moves[name] = moves[name][own]
        moved = np.tensordot(worth.covariance.astype(np.float32), moves[name], 1)
        variances[: moved.shape[-1]] += np.einsum("rdn,rdn->n", moved, moves[name]) / 2
    # Error is a distance, not its square, so each figure counts by its variance over its SD.
    errors = np.sqrt(variances.clip(0))
    weights = (1 / (2 * errors + 0.2 * errors.sum() / max(len(errors), 1) + 1e-12)) ** 0.5
    surely = frequencies(understated(network, tables, sds), rng)
    for name, worth in worths.items():
        own, table = places[name], tables[name]
        weighted = moves[name] * weights[: moves[name].shape[-1]].astype(np.float32)
        weighted = weighted.reshape(len(own), -1)
        shares = table.table.reshape(-1, table.table.shape[-1])[own]
        met = often[name][own] + 0.02 / len(own)
        if table.usual_care:  # It is judged in the patients it is meant for, however few they are.
            met += OWN_PATIENTS * np.isin(own, table.design.places(_plain_rows(table)))
        in_table = met * (1.02 - (shares**2).sum(axis=1)) / 2
        in_table *= TABLES_COUNT / len(tables) / np.sqrt(worth.covariance.diagonal())
        worth.influence = weighted @ weighted.T + np.diag(in_table)
        rows = table.design.array(worth.rows)
        is_published = np.isin(own, table.design.places(list(table.published)))
        worth.is_askable = askable(table, rows, surely[name][own]) & ~is_published
    return worths


def _weighed(
    table: TableFit, frequency: FloatArray, moves: FloatArray, pending: Iterable[Row]
) -> np.ndarray:
    """Places in the table. Those that would determine it, or are on their way, are always there."""
    if table.variable.model == "table" or len(frequency) <= MOST_ROWS:
        return np.arange(len(frequency))
    influence = np.einsum("rdn,rdn->r", moves, moves)
    score = (
        frequency
        + influence / (influence.sum() or 1)
        + 1e-3 / (1 + table.causes(table.design.every_row()))
    )
    needed = table.design.places([*_plain_rows(table), *pending, *table.published])
    return np.union1d(np.argsort(-score, kind="stable")[:MOST_ROWS], needed)


def _plain_rows(table: TableFit) -> list[Row]:
    questions = determining_questions(table.structure, table.name)
    return [row_of(table.structure, question) for question in questions]


def _unweighted(table: TableFit, places: np.ndarray, noise: float) -> Worth:
    rows, dimensions = table.design.every_row()[places], len(table.away)
    whole = table.covariance(rows, rows)[1].reshape(len(rows), dimensions, len(rows), -1)
    covariance = np.einsum("iaja->ij", whole) / dimensions + ROUGHNESS * np.eye(len(rows))
    sds = noise * (1 + EACH_FURTHER_CAUSE * (table.causes(rows) - 1).clip(0))
    listed = [*map(tuple, rows.tolist())]
    return Worth(table, listed, covariance, 1.2 * sds**2, covariance, np.ones(len(rows), bool))
