"""Changing a network's links, updating its tables from patients, and learning curves for that."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bnbuild.maths.inference import UNOBSERVED, Engine, Findings
from bnbuild.maths.network import FloatArray, Network, Node
from elicitation.errors import InputError
from validation.maths.evidence.counts import PatientCounts, descendants

Tables = Mapping[str, FloatArray]
Progress = Callable[[float], object]  # Called with the share of the work done.

LEAST_WORTH, MOST_WORTH = 10, 10_000
LARGEST_STATED = 1e9
TOLERANCE, MOST_PASSES = 1e-7, 200
FOLDS, SIZES, SMALLEST_SIZE = 3, 5, 5
FEWEST, MOST = 15, 6000  # Patients. Of more, a random sample is taken.
CURVE_TOLERANCE, CURVE_PASSES = 2e-3, 15  # Looser, because a learning curve needs many fits.


@dataclass(frozen=True)
class Update:
    network: Network
    patients: dict[str, FloatArray]  # Behind each row of each updated table, with the prior's.
    used: int
    impossible: list[int]  # Places of the patients that the network rules out, who are not used.
    converged: bool


def prior_counts(table: FloatArray, worth: float | None = None) -> FloatArray:
    if worth is not None:
        return table * worth
    smallest = np.where(table > 0, table, 1).min(axis=-1, keepdims=True)
    return table * (1 / smallest.clip(1 / MOST_WORTH, 1 / LEAST_WORTH))


def update(
    network: Network,
    findings: Findings,
    worth: float | None = None,
    *,
    only: Collection[str] | None = None,
    progress: Progress = lambda share: None,
) -> Update:
    """A `worth` of 0 is counting alone: only a row with no patient keeps its figures."""
    if worth is not None and not 0 <= worth <= LARGEST_STATED:
        raise InputError(f"The worth must be from 0 to {LARGEST_STATED:,.0f} patients.")
    engine = Engine(network)
    possible = engine.posteriors(findings, []).possible
    used = findings[possible & (findings != UNOBSERVED).any(axis=1)]
    if not len(used):
        raise InputError("No patient has findings that are possible in this network.")
    tables = {n.name: n.table for n in network.nodes if only is None or n.name in only}
    priors = {name: prior_counts(table, worth) for name, table in tables.items()}
    tables, totals, converged = Learner(engine, used).fit(priors, tables, progress=progress)
    impossible = np.flatnonzero(~possible).tolist()
    return Update(network.with_tables(tables), totals, len(used), impossible, converged)


class Learner:
    """Patients, all possible. Those with nothing missing are counted once, the rest each pass."""

    def __init__(self, engine: Engine, findings: Findings) -> None:
        self._engine, network = engine, engine.network
        complete = (findings != UNOBSERVED).all(axis=1)
        tally = PatientCounts(network, findings[complete])
        self._counted = {n.name: tally([*n.parents, n.name]) for n in network.nodes}
        self._rest, repeats = np.unique(findings[~complete], axis=0, return_counts=True)
        # A patient with nothing recorded at or below a variable says nothing of its table.
        below, seen = descendants(network), self._rest != UNOBSERVED
        reach = np.array([[b in below[a] for a in network.names] for b in network.names])
        self._weights = (seen @ reach) * repeats[:, None].astype(float)

    def fit(
        self,
        priors: Tables,
        start: Tables,
        *,
        tolerance: float = TOLERANCE,
        passes: int = MOST_PASSES,
        progress: Progress = lambda share: None,
    ) -> tuple[dict[str, FloatArray], dict[str, FloatArray], bool]:
        """Posterior means, the patients behind each row, and whether the passes settled."""
        tables, totals = dict(start), {}
        for done in range(passes):
            expected, moved = self._engine.expected_counts(self._rest, self._weights, tables), 0.0
            for name, prior in priors.items():
                counts = prior + self._counted[name] + expected[name]
                total = counts.sum(axis=-1, keepdims=True)
                table = np.divide(counts, total, out=tables[name].copy(), where=total > 0)
                moved = max(moved, np.abs(table - tables[name]).max())
                tables[name], totals[name] = table, total[..., 0]
            if moved < tolerance:
                return tables, totals, True
            progress((done + 1) / passes)
        return tables, totals, False


def without_link(network: Network, cause: str, effect: str) -> Network:
    """Rows are averaged over the cause, as likely as the network finds it given the others."""
    node = network[effect]
    others = tuple(parent for parent in node.parents if parent != cause)
    table = np.moveaxis(node.table, node.parents.index(cause), -2)
    combinations = list(np.ndindex(table.shape[:-2]))
    findings = np.full((len(combinations), len(network.nodes)), UNOBSERVED, dtype=np.int32)
    findings[:, [network.names.index(name) for name in others]] = combinations
    given = Engine(network).posteriors(findings, [cause])
    weights = np.where(given.possible[:, None], given.marginals[cause], 1 / table.shape[-2])
    averaged = (table * weights.reshape(*table.shape[:-1], 1)).sum(axis=-2)
    return _replace_node(network, replace(node, parents=others, table=averaged))


def with_link(network: Network, cause: str, effect: str) -> Network:
    """The link does nothing until the effect's table is updated."""
    node = network[effect]
    table = np.repeat(node.table[..., None, :], len(network[cause].states), axis=-2)
    return _replace_node(network, replace(node, parents=(*node.parents, cause), table=table))


def _replace_node(network: Network, node: Node) -> Network:
    return Network(tuple(node if old.name == node.name else old for old in network.nodes))


@dataclass(frozen=True)
class Curves:
    """Each loss is in bits for each recorded finding, so lower is better."""

    n: int
    sizes: list[int]
    experts: float
    data: list[float]
    both: list[float]

    @property
    def panel_worth(self) -> float | None:
        """The patients with which data alone first match the experts. None if they never do."""
        for place, loss in enumerate(self.data):
            if loss <= self.experts:
                span = [place, max(place - 1, 0)]
                losses, sizes = np.take(self.data, span), np.take(self.sizes, span)
                return float(np.expm1(np.interp(self.experts, losses, np.log1p(sizes))))
        return None


def learning_curves(
    network: Network,
    findings: Findings,
    worth: float | None = None,
    progress: Progress = lambda share: None,
) -> Curves | None:
    """None with too few patients. Data alone keep the links, and start from one patient a cell."""
    engine = Engine(network)
    usable = engine.posteriors(findings, []).possible & (findings != UNOBSERVED).any(axis=1)
    patients = findings[np.random.default_rng(0).permutation(np.flatnonzero(usable))[:MOST]]
    if len(patients) < FEWEST:
        return None
    fold_of = np.arange(len(patients)) % FOLDS
    steps = np.geomspace(SMALLEST_SIZE, np.count_nonzero(fold_of), SIZES)
    sizes = sorted({0, *map(round, steps.tolist())})
    flat = {node.name: (node.table > 0).astype(float) for node in network.nodes}
    # Counting alone gives no weight to the panel, and so has no blend of its own to draw.
    blend = {node.name: prior_counts(node.table, worth or None) for node in network.nodes}
    losses = np.zeros((2, len(sizes)))
    for fold in range(FOLDS):
        training, unseen = patients[fold_of != fold], patients[fold_of == fold]
        learners = [Learner(engine, training[:size]) for size in sizes]
        for source, priors in enumerate((flat, blend)):
            tables = {name: p / p.sum(axis=-1, keepdims=True) for name, p in priors.items()}
            for place, learner in enumerate(learners):
                tables, *_ = learner.fit(
                    priors, tables, tolerance=CURVE_TOLERANCE, passes=CURVE_PASSES
                )
                learnt = Engine(network.with_tables(tables))
                losses[source, place] -= learnt.posteriors(unseen, []).log_probability.sum()
            progress((2 * fold + source + 1) / (2 * FOLDS))
    data, both = (losses / np.log(2) / np.count_nonzero(patients != UNOBSERVED)).tolist()
    return Curves(len(patients), sizes, both[0], data, both)
