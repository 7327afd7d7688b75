"""One-way sensitivity analysis: how far each row of a table, and each finding, moves one result.

A posterior is a ratio of two linear functions of any one table, so its derivatives give its exact
value after any change to that table (Coupé and van der Gaag, 2002).
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bnbuild.maths.fitting.design import Design, inherited, row_of
from bnbuild.maths.inference import Engine, encode, query
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import FloatArray, Network, Node
from probabilities.maths.answers import Question
from structure.maths.graph import Structure
from validation.maths.targets import observable

STATED_RANGE = (0.5, 2.0)  # The odds are multiplied by these, where a table has no interval.
LEAST_SWING = 1e-4  # As a share of the result, or of its complement if that is smaller.
TINY = 1e-300


class End(NamedTuple):
    value: float  # The probability in the table.
    result: float


@dataclass(frozen=True)
class RowSwing:
    question: Question
    row: int  # Its place in the table, with the last parent varying fastest.
    state: str
    value: float
    low: End
    high: End
    has_interval: bool  # Otherwise it moved over `STATED_RANGE`.

    @property
    def swing(self) -> float:
        return abs(self.high.result - self.low.result)


@dataclass(frozen=True)
class FindingSwing:
    variable: str
    observed: str | None
    results: dict[str | None, float]  # By each possible state. None is "not known".

    @property
    def swing(self) -> float:
        return max(self.results.values()) - min(self.results.values())


class Sensitivity:
    """Of P(`variable` = `state` | `findings`). Impossible findings raise `InputError`."""

    def __init__(
        self, engine: Engine, findings: Mapping[str, str], variable: str, state: str
    ) -> None:
        self._engine, self._network, self._findings = engine, engine.network, dict(findings)
        self._variable, self._state = variable, state
        self.result = query(engine, findings, [variable])[variable][state]
        self._least = max(LEAST_SWING * min(self.result, 1 - self.result), 1e-12)

    def findings(self) -> list[FindingSwing]:
        """Each alone takes each of its states, or is not known. The widest swing is first."""
        network, given = self._network, self._findings
        names = sorted({*given, *(node.name for node in observable(network))} - {self._variable})
        changes = [(name, state) for name in names for state in (None, *network[name].states)]
        if not changes:
            return []
        cases = [{n: s for n, s in (given | {name: state}).items() if s} for name, state in changes]
        posteriors = self._engine.posteriors(encode(network, cases), [self._variable])
        place = network[self._variable].states.index(self._state)
        chances = posteriors.marginals[self._variable][:, place].tolist()
        results: dict[str, dict[str | None, float]] = defaultdict(dict)
        for index in np.flatnonzero(posteriors.possible):
            name, state = changes[index]
            results[name][state] = chances[index]
        found = (FindingSwing(name, given.get(name), own) for name, own in results.items())
        return sorted((each for each in found if each.swing > self._least), key=_widest_first)

    def rows(
        self,
        draws: Mapping[str, FloatArray],
        structure: Structure | None = None,
        asked: Sequence[Question] = (),
    ) -> list[RowSwing]:
        """Each `asked` row alone crosses its 90% interval in `draws`, and the rows inferred from it
        follow. In a table with none asked, every row moves by itself. The widest swing is first.
        """
        network, case = self._network, encode(self._network, [self._findings])
        slopes = self._engine.table_slopes(case, self._variable, self._state)
        counts = self._engine.expected_counts(case, np.ones((1, len(network.nodes))), {})
        fitted = FittedTables(network, structure, asked)
        found: list[RowSwing] = []
        for node in network.nodes:
            moved = network[fitted.moved_by(node.name, self._variable)]
            table, slope, count = (
                each.reshape(-1, len(moved.states))
                for each in (moved.table, slopes[moved.name], counts[moved.name])
            )
            if not slope.any():
                continue
            places, own = fitted.places(node.name), node.table.reshape(-1, len(node.states))
            ends = _ends(own[places], draws.get(node.name), places)
            results = np.empty(ends.shape)
            for index, shifts in _shifts(own[places], ends):
                above, below = fitted.changes(node, moved, shifts, slope, count / table.clip(TINY))
                results[index] = (self.result + above / (1 + below)).clip(0, 1)
            found += self._swings(node, places, ends, results, node.name in draws)
        return sorted(found, key=_widest_first)

    def _swings(
        self, node: Node, places: np.ndarray, ends: FloatArray, results: FloatArray, is_drawn: bool
    ) -> Iterator[RowSwing]:
        """For each row, the state that moves the result most. Of two, the abnormal one."""
        widths, rows = np.abs(results[1] - results[0]), node.table.reshape(-1, len(node.states))
        if len(node.states) == 2:
            widths[:, node.normal] = 0
        for line in np.flatnonzero(widths.max(axis=1) > self._least):
            place, state = int(places[line]), int(widths[line].argmax())
            row = zip(node.parents, np.unravel_index(place, node.table.shape[:-1]), strict=True)
            question = Question(node.name, tuple((p, self._network[p].states[i]) for p, i in row))
            low, high = map(End, ends[:, line, state].tolist(), results[:, line, state].tolist())
            value = float(rows[place, state])
            yield RowSwing(question, place, node.states[state], value, low, high, is_drawn)


class FittedTables:
    """How whole tables follow their asked rows. As for `drivers`, they are additive in log-odds."""

    def __init__(
        self, network: Network, structure: Structure | None, asked: Sequence[Question]
    ) -> None:
        self._network, self._structure = network, structure
        self._places: dict[str, np.ndarray] = {}
        self._weights: dict[str, FloatArray] = {}  # Every row, by the asked rows.
        for name in {question.variable for question in asked} if structure else ():
            assert structure
            rows = [row_of(structure, question) for question in asked if question.variable == name]
            design = Design.of(structure, name, rows)
            weights = design.matrix(design.every_row()) @ np.linalg.pinv(design.matrix(rows))
            weights[design.places(rows)] = np.eye(len(rows))
            self._places[name], self._weights[name] = design.places(rows), weights

    def places(self, name: str) -> np.ndarray:
        """Of the rows that are moved, in the table."""
        return self._places.get(name, np.arange(self._network[name].table[..., 0].size))

    def moved_by(self, name: str, target: str) -> str:
        """Usual care's rows reach another treatment only through that treatment's table."""
        if self._structure and {name, target} <= self._weights.keys():
            return target if self._structure.baseline_of(target) == name else name
        return name

    def changes(
        self, node: Node, moved: Node, shifts: FloatArray, *slopes: FloatArray
    ) -> list[FloatArray]:
        """For each of `slopes`, its product with the change that each row's shift makes."""
        table = moved.table.reshape(-1, len(moved.states))
        if node.name not in self._weights:
            change = _shifted(table, shifts) - table
            return [(slope * change).sum(axis=-1) for slope in slopes]
        spread = self._weights[node.name][..., None] * shifts  # Rows by asked rows by states.
        if moved is not node:
            spread = self._inherited(node, moved, spread)
        change = _shifted(table[:, None], spread) - table[:, None]
        return [np.einsum("rs,ras->a", slope, change) for slope in slopes]

    def _inherited(self, usual: Node, treatment: Node, spread: FloatArray) -> FloatArray:
        """A treatment follows usual care, but still passes through its own asked rows."""
        assert self._structure
        count, name = spread.shape[1], treatment.name
        shaped = spread.swapaxes(1, 2).reshape(*usual.table.shape, count)
        carried = inherited(self._structure, name, shaped).reshape(-1, 2, count).swapaxes(1, 2)
        return carried - np.tensordot(self._weights[name], carried[self._places[name]], 1)


def _ends(rows: FloatArray, draws: FloatArray | None, places: np.ndarray) -> FloatArray:
    """Low and high, by rows by states."""
    if draws is None:
        odds = np.multiply.outer(STATED_RANGE, rows)
        return odds / (odds + 1 - rows)
    return np.quantile(draws.reshape(-1, *draws.shape[-2:])[places], ENDS, axis=-1)


def _shifts(rows: FloatArray, ends: FloatArray) -> Iterator[tuple[tuple, FloatArray]]:
    """For each end and state, its index in `ends`, and the change to the rows' log shares that
    takes the state there. The other states keep their proportions."""

    def log_odds(p: FloatArray) -> FloatArray:
        p = p.clip(1e-15, 1 - 1e-15)
        return np.log(p / (1 - p))

    steps, units = log_odds(ends) - log_odds(rows), np.eye(rows.shape[1])
    for end, state in np.ndindex(2, len(units)):
        yield np.s_[end, :, state], np.outer(steps[end, :, state], units[state])


def _shifted(table: FloatArray, shifts: FloatArray) -> FloatArray:
    odds = table * np.exp(shifts)
    return odds / odds.sum(axis=-1, keepdims=True)


def _widest_first(each: RowSwing | FindingSwing) -> float:
    return -float(f"{each.swing:.9g}")
