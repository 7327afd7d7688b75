"""The part of a network that one kind of query needs, planned once and run on many cases."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import accumulate, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.inference.factors import Findings, SlicedTable, contract, einsum, indicator
from bnbuild.maths.network import FloatArray, Network
from structure.maths.plan import make_plan

# No product or derivative exceeds 1, so an underflow loses under 1e-308 of the findings'
# probability. That is nothing to a case more probable than this; the rest are redone in logs.
SAFE_PROBABILITY = 1e-200
CHUNK_BYTES = 64 * 2**20  # Larger chunks fall out of the cache, and run slower.
CHUNK_STEPS = 100  # A longer plan is given that room again for each so many steps, up to:
MOST_BYTES = 256 * 2**20
CHUNK_CASES = 4096


class Circuit:
    """`seen` are observed in some case, and `fixed` in all. Each is a place in the network.

    A variable with no target or finding below it sums to 1, and is left out. A fixed variable is
    cut out of the tables that hold it, which opens the loops that ran through it.
    """

    def __init__(
        self,
        network: Network,
        targets: frozenset[int],
        seen: frozenset[int],
        fixed: frozenset[int],
        many: bool,
    ) -> None:
        families, self._sizes = network.families, network.sizes
        relevant, causes = set(targets | seen), set[int]()
        waiting = [*relevant]
        while waiting:
            for parent in families[waiting.pop()][:-1]:
                causes.add(parent)
                if parent not in relevant:
                    relevant.add(parent)
                    waiting.append(parent)

        self.targets = sorted(targets)
        self._starts = [0, *accumulate(map(self._sizes.__getitem__, self.targets))]
        self._indicated = sorted(seen - fixed)
        self._tables = [node.table[..., None] for node in network.nodes]
        self._cuts = []
        scopes: list[tuple[int, ...]] = [(variable,) for variable in self._indicated]
        for variable in sorted(relevant):
            scope = family = families[variable]
            if fixed.isdisjoint(family):
                self._cuts.append(SlicedTable(variable, range(len(family) + 1), []))
            else:
                cut = [v for v in family if v in fixed]
                scope = (*[v for v in family if v not in fixed],)
                axes = (*map(family.index, (*scope, *cut)), len(family))
                self._cuts.append(SlicedTable(variable, axes, cut))
            scopes.append(scope)
        # A target is the last variable of its indicator or, failing that, of its table.
        tables = {cut.variable: n for n, cut in enumerate(self._cuts, len(self._indicated))}
        numbers = tables | {variable: n for n, variable in enumerate(self._indicated)}
        rows = dict(zip(self.targets, self._starts, strict=False))
        self._wanted = {numbers[target]: rows[target] for target in targets - fixed}
        self._known = {target: rows[target] for target in targets & fixed}
        # A target with nothing at or below it is summed out at once, and so needs no step.
        self._ends = {tables[variable] for variable in targets - causes - seen - fixed}
        for number in self._ends:
            scopes[number] = scopes[number][:-1]
        self.plan = make_plan(scopes, self._sizes, CHUNK_CASES if many else 1)

    def with_tables(self, tables: Sequence[FloatArray]) -> Self:
        """The same plan, for other tables of the same shapes."""
        other = copy(self)
        other._tables = [table[..., None] for table in tables]
        return other

    def run(
        self, findings: Findings, draws: Mapping[int, FloatArray], count: int
    ) -> tuple[FloatArray, dict[int, FloatArray]]:
        """Each row's log-probability, and each target's marginals (zeros if impossible).

        The `count` rows are the cases, or else the draws for one case.
        """
        log_total, joined = np.empty(count), np.empty((count, self._starts[-1]))
        pending = np.arange(count)
        for logs in (False, True):
            for rows in self._chunks(pending):
                columns = np.ascontiguousarray((findings if draws else findings[rows]).T)
                drawn = draws
                if len(rows) < count:
                    drawn = {v: tables.take(rows, axis=-1) for v, tables in draws.items()}
                log_total[rows], joined[rows] = self._marginals(
                    columns, drawn, len(rows), logs=logs
                )
            (pending,) = (log_total < math.log(SAFE_PROBABILITY)).nonzero()
            if not len(pending):
                break
        np.minimum(joined, 1, out=joined)  # Rounding can leave a certainty just over 1.
        spans = zip(self.targets, self._starts, self._starts[1:], strict=False)
        return log_total, {variable: joined[:, start:end] for variable, start, end in spans}

    @np.errstate(divide="ignore", under="ignore")
    def slopes(self, findings: Findings, counted: Mapping[int, FloatArray]) -> list[FloatArray]:
        """By every table, for the posterior that each target is in one of its `counted` states.

        Those are states by cases, of 0 and 1.
        """
        result = [np.zeros((*table.shape[:-1], len(findings))) for table in self._tables]
        wanted = range(len(self._indicated), len(self._indicated) + len(self._cuts))
        pending = np.arange(len(findings))
        for logs in (False, True):
            unsafe = []
            for rows in self._chunks(pending):
                columns = np.ascontiguousarray(findings[rows].T)
                factors = self._factors(columns, {}, logs=logs)
                alone, below = contract(self.plan, factors, wanted, logs=logs)
                for target, masks in counted.items():
                    mask, at = masks[:, rows], self._indicated.index(target)
                    factors[at] = factors[at] + np.log(mask) if logs else factors[at] * mask
                joint, above = contract(self.plan, factors, wanted, logs=logs)
                safe = np.broadcast_to(alone > (-np.inf if logs else SAFE_PROBABILITY), len(rows))
                unsafe += rows[~safe].tolist()
                divisor = np.where(safe, alone, np.inf)  # Which leaves the others' slopes at 0.
                posterior = _ratio(joint, divisor, logs=logs)
                for number, cut in zip(wanted, self._cuts, strict=True):
                    up, down = (_ratio(s[number], divisor, logs=logs) for s in (above, below))
                    cut.put(result[cut.variable], rows, columns, up - posterior * down)
            pending = np.array(unsafe, dtype=np.intp)
        return result

    @np.errstate(divide="ignore", under="ignore")
    def expected_counts(
        self, findings: Findings, weights: FloatArray, draws: Mapping[int, FloatArray]
    ) -> list[FloatArray]:
        """For every table, each cell's posterior summed over cases, which must all be possible."""
        result = [np.zeros(table.shape) for table in self._tables]
        wanted = range(len(self._indicated), len(self._indicated) + len(self._cuts))
        for rows in self._chunks(np.arange(len(findings))):
            columns = np.ascontiguousarray(findings[rows].T)
            for logs in (False, True):
                factors = self._factors(columns, draws, logs=logs)
                total, slopes = contract(self.plan, factors, wanted, logs=logs)
                if np.min(total) >= SAFE_PROBABILITY:
                    break
            for number, cut in zip(wanted, self._cuts, strict=True):
                factor, slope = factors[number], slopes[number]
                joint = np.exp(factor + slope - total) if logs else factor * slope / total
                cut.add(result[cut.variable], columns, joint * weights[rows, cut.variable])
        return [counts[..., 0] for counts in result]

    def _chunks(self, rows: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
        room = CHUNK_BYTES * max(1, len(self.plan.steps) // CHUNK_STEPS)
        size = max(1, min(CHUNK_CASES, min(room, MOST_BYTES) // self.plan.bytes_per_case))
        if len(rows) > size:
            # Once glibc has freed so large a block, it keeps one chunk's memory for the next.
            # Otherwise it gives that back each time, and page faults double the time.
            np.empty(30 * 2**20, np.uint8)
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def _factors(
        self, columns: Findings, draws: Mapping[int, FloatArray], *, logs: bool
    ) -> list[FloatArray]:
        factors = [indicator(self._sizes[v], columns[v]) for v in self._indicated]
        tables = [draws.get(cut.variable, self._tables[cut.variable]) for cut in self._cuts]
        if columns.shape[1] == 1:
            factors += map(SlicedTable.of_one, self._cuts, tables, repeat(columns[:, 0].tolist()))
        else:
            factors += map(SlicedTable.of_many, self._cuts, tables, repeat(columns))
        return [np.log(factor) for factor in factors] if logs else factors

    @np.errstate(divide="ignore", under="ignore")
    def _marginals(
        self, columns: Findings, draws: Mapping[int, FloatArray], count: int, *, logs: bool
    ) -> tuple[FloatArray, FloatArray]:
        """The second is `count` rows by every state of every target."""
        factors = self._factors(columns, draws, logs=logs)
        add = np.logaddexp if logs else np.add
        summed = [add.reduce(f, -2) if n in self._ends else f for n, f in enumerate(factors)]
        total, slopes = contract(self.plan, summed, self._wanted, logs=logs)

        log_total = total if logs else np.log(total)
        possible = log_total > -np.inf
        divisor = np.where(possible, total, 0 if logs else 1)
        joint = np.zeros((self._starts[-1], count))
        for number, row in self._wanted.items():
            factor, slope = factors[number], slopes[number]
            if number in self._ends:
                slope = slope[..., None, :]
            if logs:
                factor, slope = np.exp(factor + slope - divisor), np.ones(slope.shape)
            if factor.ndim == 2:
                joint[row : row + len(factor)] = factor * slope
            else:
                axes = [*range(factor.ndim)]
                joint[row : row + factor.shape[-2]] = einsum(factor, axes, slope, axes, axes[-2:])
        if not logs:
            joint /= divisor
        if self._known:
            states = columns[[*self._known]] + np.array([*self._known.values()])[:, None]
            joint[states, np.arange(count)] = possible
        return log_total, joint.T


def _ratio(value: FloatArray, divisor: FloatArray, *, logs: bool) -> FloatArray:
    return np.exp(value - divisor) if logs else value / divisor
