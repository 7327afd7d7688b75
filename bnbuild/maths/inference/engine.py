"""Posteriors for a batch of cases, by conditioning on observed variables where that is quicker.

A variable that every case has can be cut out of the network. If a few cases lack it, each of those
becomes a row for each of its states, and their results are averaged by probability afterwards.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, partial
from math import prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.inference.circuit import Circuit
from bnbuild.maths.inference.factors import UNOBSERVED, Findings
from bnbuild.maths.network import FloatArray, Network
from elicitation.errors import InputError
from structure.maths.plan import MEMORY_LIMIT, ContractionPlan

WORTHWHILE = 50_000_000  # Multiplications. Below this, the search takes longer than it saves.
MOST_ROWS = 2**16  # From one case, and about as many in one block of cases.
SAMPLE = 2000
PATIENCE = 3  # A greedy order may get worse before it gets better.
MANY_CASES = 32


def choose_cutset(
    findings: Findings, sizes: Sequence[int], plan_for: Callable[[frozenset[int]], ContractionPlan]
) -> list[int]:
    """Add the variable that promises to save most, plan again, and keep the best set seen."""
    sample = findings[:: len(findings) // SAMPLE + 1]
    growth = np.where(sample == UNOBSERVED, sizes, 1).T
    rows, plan = np.ones(len(sample)), plan_for(frozenset())
    chosen: list[int] = []
    costs = [float(plan.work)]
    while min(costs[-PATIENCE:]) == min(costs):
        touched = Counter[int]()
        for step in plan.steps:
            touched.update(dict.fromkeys(step.variables, step.work))
        room = MOST_ROWS // prod(sizes[v] for v in chosen)
        promise = {
            v: (plan.work - work + work / sizes[v]) * (rows * growth[v]).mean()
            for v, work in touched.items()
            if sizes[v] <= room and growth[v].min() == 1
        }
        if not promise:
            break
        chosen.append(min(promise, key=promise.__getitem__))
        rows, plan = rows * growth[chosen[-1]], plan_for(frozenset(chosen))
        costs.append(plan.work * rows.mean())
    return chosen[: costs.index(min(costs))]


@np.errstate(divide="ignore", under="ignore")
def run_conditioned(
    circuit: Circuit, findings: Findings, cutset: list[int], sizes: Sequence[int]
) -> tuple[FloatArray, dict[int, FloatArray]]:
    """As `Circuit.run`, where the circuit takes the `cutset` as fixed though cases may lack it."""
    log_total = np.empty(len(findings))
    marginals = {v: np.empty((len(findings), sizes[v])) for v in circuit.targets}
    counts = np.where(findings[:, cutset] == UNOBSERVED, [sizes[v] for v in cutset], 1).prod(axis=1)
    for block in _blocks(counts):
        rows = _completions(findings[block], cutset, sizes)
        logs, parts = circuit.run(rows, {}, len(rows))
        starts = counts[block].cumsum() - counts[block]
        log_total[block] = totals = np.logaddexp.reduceat(logs, starts)
        weights = np.exp(logs - np.where(totals > -np.inf, totals, 0).repeat(counts[block]))
        for variable, part in parts.items():
            marginals[variable][block] = np.add.reduceat(part * weights[:, None], starts)
    return log_total, marginals


def _blocks(counts: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    breaks = np.flatnonzero(np.diff(counts.cumsum() // MOST_ROWS)) + 1
    yield from np.split(np.arange(len(counts)), breaks)


def _completions(rows: Findings, cutset: list[int], sizes: Sequence[int]) -> Findings:
    """Every way to fill in the cutset. Each case's rows stay together."""
    for variable in cutset:
        missing = rows[:, variable] == UNOBSERVED
        copies = np.where(missing, sizes[variable], 1)
        rows = rows.repeat(copies, axis=0)
        rows[missing.repeat(copies), variable] = np.tile(np.arange(sizes[variable]), missing.sum())
    return rows


class TooDenseError(InputError):
    """Exact inference would need more memory than is allowed."""


@dataclass(frozen=True)
class Posteriors:
    marginals: dict[str, FloatArray]  # Cases by states. An impossible case's row is all zeros.
    log_probability: FloatArray  # Natural log of the probability of each case's findings.

    @property
    def possible(self) -> NDArray[np.bool_]:
        return self.log_probability > -np.inf


class Engine:
    """Keep one for as long as its network is in use: it remembers its plans."""

    def __init__(self, network: Network, memory_limit: int = MEMORY_LIMIT) -> None:
        self.network = network
        self._memory_limit = memory_limit
        self._circuit: Callable[..., Circuit] = lru_cache(maxsize=32)(partial(Circuit, network))

    def with_tables(self, tables: Mapping[str, FloatArray]) -> Self:
        """An engine that shares this one's plans, and computes with `tables` where it has one."""
        ordered = [np.ascontiguousarray(tables.get(n.name, n.table)) for n in self.network.nodes]
        other = copy(self)
        other._circuit = lambda *query: self._circuit(*query).with_tables(ordered)
        return other

    def posteriors(
        self,
        findings: Findings,
        targets: Iterable[str],
        draws: Mapping[str, FloatArray] | None = None,
    ) -> Posteriors:
        """A row for each case or, given `draws` and one case, a row for each draw.

        A variable's draws have its table's shape and then an axis of draws. Other variables keep
        their tables.
        """
        names = self.network.names
        places = [self.network.places[target] for target in targets]
        count = self._count_draws(findings, draws) if draws else len(findings)
        drawn = {self.network.places[name]: tables for name, tables in (draws or {}).items()}
        seen, fixed = _observed(findings)
        log_probability, marginals = np.zeros(count), {}
        if places or seen:
            for circuit in self._circuits(places, seen, fixed, len(findings) >= MANY_CASES):
                if len(findings) > 1 and circuit.plan.work * count > WORTHWHILE:
                    log_probability, part = self._conditioned(circuit, findings)
                else:
                    log_probability, part = circuit.run(findings, drawn, count)
                marginals.update(part)
        return Posteriors({names[place]: marginals[place] for place in places}, log_probability)

    def table_slopes(
        self, findings: Findings, target: str, state: str | Collection[str]
    ) -> dict[str, FloatArray]:
        """The derivative of P(target in `state` | findings) by every cell of every table.

        Each array has an axis of cases and then the table's shape. Its product with a small change
        to the table, summed, is the posterior's change, provided that each row still totals 1.
        An impossible case's slopes are all zero.
        """
        states = self.network[target].states
        counted = np.zeros((len(states), len(findings)))
        counted[[states.index(s) for s in ([state] if isinstance(state, str) else state)]] = 1
        return self.event_slopes(findings, {target: counted})

    def event_slopes(
        self, findings: Findings, counted: Mapping[str, FloatArray]
    ) -> dict[str, FloatArray]:
        """As `table_slopes`, with an event for each case: that every variable of `counted` is in
        a state marked 1 in that case's column."""
        masks = {self.network.places[name]: mask for name, mask in counted.items()}
        seen, fixed = _observed(findings)
        (circuit,) = self._circuits(
            [], seen | {*masks}, fixed - {*masks}, len(findings) >= MANY_CASES
        )
        slopes = zip(self.network.names, circuit.slopes(findings, masks), strict=True)
        return {name: np.moveaxis(slope, -1, 0) for name, slope in slopes}

    def expected_counts(
        self, findings: Findings, weights: FloatArray, tables: Mapping[str, FloatArray]
    ) -> dict[str, FloatArray]:
        """How many of the cases fall in each cell, with `tables` in place of the network's.

        `weights` is cases by variables. A variable with no finding at or below it counts nobody.
        """
        seen, fixed = _observed(findings)
        if not seen:
            return {node.name: np.zeros(node.table.shape) for node in self.network.nodes}
        names = self.network.names
        drawn = {self.network.places[name]: table[..., None] for name, table in tables.items()}
        (circuit,) = self._circuits([], seen, fixed, len(findings) >= MANY_CASES)
        return dict(zip(names, circuit.expected_counts(findings, weights, drawn), strict=True))

    def _conditioned(
        self, whole: Circuit, findings: Findings
    ) -> tuple[FloatArray, dict[int, FloatArray]]:
        seen, fixed = _observed(findings)
        sizes = self.network.sizes

        def without(cutset: Iterable[int]) -> Circuit:
            return self._circuit(frozenset(whole.targets), seen, fixed.union(cutset), True)

        cutset = choose_cutset(findings, sizes, lambda cut: without(cut).plan)
        if not cutset or without(cutset).plan.bytes_per_case > self._memory_limit:
            return whole.run(findings, {}, len(findings))
        return run_conditioned(without(cutset), findings, cutset, sizes)

    def _count_draws(self, findings: Findings, draws: Mapping[str, FloatArray]) -> int:
        count = next(iter(draws.values())).shape[-1]
        if len(findings) != 1:
            raise ValueError("Draws are for one case at a time.")
        for name, tables in draws.items():
            if tables.shape != (shape := (*self.network[name].table.shape, count)):
                raise ValueError(f"The draws of {name!r} have shape {tables.shape}, not {shape}.")
        return count

    def _circuits(
        self, targets: Sequence[int], seen: frozenset[int], fixed: frozenset[int], many: bool
    ) -> list[Circuit]:
        """Targets that do not fit in memory together may fit apart, each needing less network."""
        circuit = self._circuit(frozenset(targets), seen, fixed, many)
        if circuit.plan.bytes_per_case <= self._memory_limit:
            return [circuit]
        if half := len(targets) // 2:
            parts = targets[:half], targets[half:]
            return [piece for part in parts for piece in self._circuits(part, seen, fixed, many)]
        names = ", ".join(
            f"“{self.network.names[place]}”" for place in circuit.plan.largest_clique[:8]
        )
        raise TooDenseError(
            "The network is too densely linked to compute: one case would need "
            f"{circuit.plan.bytes_per_case / 2**20:,.0f} MB of memory, and the limit is "
            f"{self._memory_limit / 2**20:,.0f} MB. Remove some of the links around {names}."
        )


def _observed(findings: Findings) -> tuple[frozenset[int], frozenset[int]]:
    """The variables observed in some case, and those observed in all."""
    observed = findings != UNOBSERVED
    seen = frozenset(observed.any(axis=0).nonzero()[0].tolist())
    if len(findings) <= 1:
        return seen, seen
    return seen, frozenset(observed.all(axis=0).nonzero()[0].tolist())
