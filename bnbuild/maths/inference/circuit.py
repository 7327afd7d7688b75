"""The part of a network that one kind of query needs, planned once and run on many cases."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.inference.factors import Findings, SlicedTable, contract, indicator
from bnbuild.maths.network import FloatArray, Network
from structure.maths.plan import make_plan

# No product or derivative exceeds 1, so an underflow loses under 1e-308 of the findings'
# probability. That is nothing to a case more probable than this; the rest are redone in logs.
SAFE_PROBABILITY = 1e-200
CHUNK_BYTES = 16 * 2**20  # Larger chunks fall out of the cache, and run slower.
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
        place = {name: index for index, name in enumerate(network.names)}
        families = [tuple(place[n] for n in (*node.parents, node.name)) for node in network.nodes]
        relevant = set(targets | seen)
        for name in reversed(network.order):
            if place[name] in relevant:
                relevant.update(families[place[name]])

        self.targets, self._seen = sorted(targets), seen
        self._sizes = [len(node.states) for node in network.nodes]
        causes = {parent for variable in relevant for parent in families[variable][:-1]}
        self._indicated = sorted(v for v in relevant - fixed if v in seen or v not in causes)
        self._tables = [node.table[..., None] for node in network.nodes]
        self._cuts = []
        scopes: list[tuple[int, ...]] = [(variable,) for variable in self._indicated]
        for variable in sorted(relevant):
            family = families[variable]
            cut = [v for v in family if v in fixed]
            scopes.append(tuple(v for v in family if v not in fixed))
            axes = [family.index(v) for v in (*scopes[-1], *cut)]
            self._cuts.append(SlicedTable(variable, (*axes, len(axes)), cut))
        self.plan = make_plan(scopes, self._sizes, CHUNK_CASES if many else 1)
        owners = [*self._indicated, *sorted(relevant)]
        # A target is the last variable of its indicator or, failing that, of its table.
        self._wanted = {owners.index(target): target for target in targets - fixed}
        self._known = sorted(targets & fixed)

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
        log_total = np.empty(count)
        marginals = {v: np.empty((count, self._sizes[v])) for v in self.targets}
        pending = np.arange(count)
        for logs in (False, True):
            for rows in self._chunks(pending):
                columns = np.ascontiguousarray((findings if draws else findings[rows]).T)
                drawn = {v: tables.take(rows, axis=-1) for v, tables in draws.items()}
                log_total[rows], chunk = self._marginals(columns, drawn, logs=logs)
                for variable, values in chunk.items():
                    marginals[variable][rows] = values.T
            pending = np.flatnonzero(log_total < np.log(SAFE_PROBABILITY))
        for marginal in marginals.values():
            np.minimum(marginal, 1, out=marginal)  # Rounding can leave a certainty just over 1.
        return log_total, marginals

    @np.errstate(divide="ignore", under="ignore")
    def slopes(self, findings: Findings, counted: Mapping[int, FloatArray]) -> list[FloatArray]:
        """By every table, for the posterior that each target is in one of its `counted` states.

        Those are states by cases, of 0 and 1.
        """
        log_total, _ = self.run(findings, {}, len(findings))
        result = [np.zeros((*table.shape[:-1], len(findings))) for table in self._tables]
        first = len(self._indicated)
        wanted = range(first, first + len(self._cuts))
        possible = np.flatnonzero(log_total > -np.inf)
        for rows in self._chunks(possible):
            logs = bool(log_total[rows].min() < np.log(SAFE_PROBABILITY))
            columns = np.ascontiguousarray(findings[rows].T)
            factors = self._factors(columns, {}, logs=logs)
            _, below = contract(self.plan, factors, wanted, logs=logs)
            for target, masks in counted.items():
                mask, place = masks[:, rows], self._indicated.index(target)
                factors[place] = factors[place] + np.log(mask) if logs else factors[place] * mask
            total, above = contract(self.plan, factors, wanted, logs=logs)
            scale = log_total[rows] if logs else np.exp(-log_total[rows])
            posterior = np.exp(total - scale) if logs else total * scale
            for number, cut in zip(wanted, self._cuts, strict=True):
                joint, alone = (
                    np.exp(slope - scale) if logs else slope * scale
                    for slope in (above[number], below[number])
                )
                whole = result[cut.variable][..., rows]
                cut.put(whole, columns, joint - posterior * alone)
                result[cut.variable][..., rows] = whole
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
        size = max(1, min(CHUNK_CASES, CHUNK_BYTES // self.plan.bytes_per_case))
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def _factors(
        self, columns: Findings, draws: Mapping[int, FloatArray], *, logs: bool
    ) -> list[FloatArray]:
        factors = [self._indicator(variable, columns) for variable in self._indicated]
        factors += [
            cut.of(draws.get(cut.variable, self._tables[cut.variable]), columns)
            for cut in self._cuts
        ]
        return [np.log(factor) for factor in factors] if logs else factors

    @np.errstate(divide="ignore", under="ignore")
    def _marginals(
        self, columns: Findings, draws: Mapping[int, FloatArray], *, logs: bool
    ) -> tuple[FloatArray, dict[int, FloatArray]]:
        factors = self._factors(columns, draws, logs=logs)
        total, slopes = contract(self.plan, factors, self._wanted, logs=logs)

        log_total = total if logs else np.log(total)
        possible = log_total > -np.inf
        divisor = np.where(possible, total, 0 if logs else 1)
        states = np.arange(max(self._sizes))[:, None]
        certain = (columns[self._known, None] == states) & possible
        marginals = {
            v: rows[: self._sizes[v]] for v, rows in zip(self._known, certain, strict=True)
        }
        for number, variable in self._wanted.items():
            if logs:
                joint = np.exp(factors[number] + slopes[number] - divisor)
            else:
                joint = factors[number] * slopes[number] / divisor
            marginals[variable] = joint.sum(axis=tuple(range(joint.ndim - 2)))
        return log_total, marginals

    def _indicator(self, variable: int, columns: Findings) -> FloatArray:
        if variable not in self._seen:
            return np.ones((self._sizes[variable], 1))
        return indicator(self._sizes[variable], columns[variable])
