"""A clinic's own file of patients, read through a mapping."""

import math
from array import array
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network, Node
from bnbuild.maths.states import find_state
from elicitation.errors import InputError
from elicitation.files.tables import Row, Source, parse_rows, stream_table
from elicitation.maths.names import name_key
from validation.files.cases import MISSING, Cases, no_findings, no_patients, without_totals
from validation.files.mapping import NOT_RECORDED, SCORE, Rule, span


def read_mapped_cases(
    source: Source, network: Network, rules: Sequence[Rule], *, withheld: Collection[str] = ()
) -> Cases:
    """Only mapped columns are read, so no other value can reach a result or a message."""
    scored = {rule.variable: rule.column for rule in rules if rule.state == SCORE}
    coded = [rule for rule in rules if rule.state != SCORE]
    if not coded:
        raise InputError("The mapping gives no column for any variable.")
    coders = [
        _Coder(node, own)
        for node in network.nodes
        if node.name not in withheld and (own := [r for r in coded if r.variable == node.name])
    ]
    blank: list[int] = []
    needed = [*dict.fromkeys([*(c.column for c in coders), *scored.values()])]
    name, columns, rows = stream_table(source, required=needed, blank_rows=blank)

    def read(row: Row) -> tuple[int, list[int], list[float]]:
        scores = [_score(row, column) for column in scored.values()]
        return row.number, [coder.state_in(row) for coder in coders], scores

    filled, states, numbers = [], array("i"), array("d")
    for number, indices, scores in parse_rows(without_totals(rows, columns, needed), read):
        filled.append(number)
        states.fromlist(indices)
        numbers.fromlist(scores)
    if not filled:
        raise no_patients(name)
    file_rows = sorted(filled + blank)
    at, findings = np.searchsorted(file_rows, filled), no_findings(network, len(file_rows))
    places = [network.names.index(coder.node.name) for coder in coders]
    findings[at[:, None], places] = np.asarray(states).reshape(len(at), len(places))
    table = np.full((len(scored), len(file_rows)), np.nan)
    table[:, at] = np.asarray(numbers).reshape(len(at), len(scored)).T
    unused = tuple(c for c in columns if c not in {rule.column for rule in rules})
    by_name = dict(zip(scored, table, strict=True))
    return Cases(name, findings, tuple(file_rows), unused, tuple(blank), by_name)


def _score(row: Row, column: str) -> float:
    text = row.text(column)
    return math.nan if text.lower() in MISSING else row.parse_number(column, text.rstrip("% "))


class _Coder:
    """The state that each text in a column means, worked out when first met."""

    def __init__(self, node: Node, rules: list[Rule]) -> None:
        self.node, self.column = node, rules[0].column
        self._rules = [rule for rule in rules if rule.value]
        self._spans = [(ends, rule.state) for rule in rules if (ends := span(rule.value))]
        self._known: dict[str, int] = {}

    def state_in(self, row: Row) -> int:
        text = row.text(self.column)
        if text not in self._known:
            self._known[text] = self._work_out(row, text)
        return self._known[text]

    def _work_out(self, row: Row, text: str) -> int:
        states = {rule.state for rule in self._rules if name_key(rule.value) == name_key(text)}
        if not states:
            with suppress(InputError):
                number = row.parse_number(self.column, text)
                hit = [(ends, state) for ends, state in self._spans if ends[0] <= number <= ends[1]]
                # A code such as 999 for “not measured” outranks the range that holds it.
                states = {s for (low, high), s in hit if low == high} or {s for _, s in hit}
        if len(states) > 1:
            either = " and ".join(f"“{state}”" for state in sorted(states))
            raise row.error(f"“{text}” in “{self.column}” is mapped to both {either}.")
        if states:
            return UNOBSERVED if NOT_RECORDED in states else self.node.states.index(states.pop())
        is_coded = any(rule.state != NOT_RECORDED for rule in self._rules)
        if not is_coded and (index := find_state(self.node, text)) is not None:
            return index
        if text.lower() in MISSING:
            return UNOBSERVED
        raise row.error(
            f"“{text}” in “{self.column}” is not mapped to a state of “{self.node.name}”."
        )
