"""Reading a clinic's own file through a mapping of columns to variables and codes to states."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network, Node
from bnbuild.maths.states import find_state, unknown_state
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.files.tables import Row, Source, parse_rows, read_table, stream_table
from elicitation.maths.names import Names, name_key
from validation.files.cases import (
    MISSING,
    Cases,
    Patient,
    in_blocks,
    joined,
    no_patients,
    without_totals,
)

NOT_RECORDED, SCORE = "(missing)", "(score)"  # What may stand in place of a state.

_N = r"\s*([+-]?\d+(?:\.\d+)?)\s*"
_ONE_END, _BOTH_ENDS = re.compile(rf"([<>]=?){_N}"), re.compile(rf"(>?){_N}to\s*(<?){_N}")


class MappingRow(NamedTuple):
    column: str
    variable: str  # Or the name of a score.
    value: str = ""  # A code or a range. Blank where the cells name their states.
    state: str = ""


def read_mapping(source: Source, network: Network) -> list[MappingRow]:
    names, columns = Names(network.names), dict[str, str]()

    def rule(row: Row) -> MappingRow:
        column, value, state = row.filled("column"), row.text("value"), row.text("state")
        variable = row.filled("variable") if state == SCORE else row.name_in("variable", names)
        if state != SCORE and columns.setdefault(variable, column) != column:
            raise row.error(f"“{variable}” already comes from the column “{columns[variable]}”.")
        if state != SCORE and bool(value) != bool(state):
            raise row.error("Give both a value and its state, or neither.")
        if state not in ("", SCORE, NOT_RECORDED):
            if (index := find_state(network[variable], state)) is None:
                raise row.error(unknown_state(network[variable], state))
            state = network[variable].states[index]
        return MappingRow(column, variable, value, state)

    return read_table(
        source, required=MappingRow._fields[:2], optional=MappingRow._fields[2:]
    ).parse(rule)


def mapping_text(rules: Iterable[MappingRow]) -> str:
    return csv_text(MappingRow._fields, rules)


def span(value: str) -> tuple[float, float] | None:
    """The least and greatest numbers in “<50”, “50 to <60”, “1 to 4”, “>=60” or “7”."""
    value = value.replace("≥", ">=").replace("≤", "<=")
    if match := _BOTH_ENDS.fullmatch(value):
        return _end(match[2], match[1]), _end(match[4], match[3])
    if match := _ONE_END.fullmatch(value):
        end = _end(match[2], match[1])
        return (-math.inf, end) if "<" in match[1] else (end, math.inf)
    return (float(value), float(value)) if re.fullmatch(_N, value) else None


def _end(number: str, sign: str) -> float:
    towards = {"<": -math.inf, ">": math.inf}.get(sign, float(number))
    return math.nextafter(float(number), towards)


def read_mapped_cases(source: Source, network: Network, rules: Sequence[MappingRow]) -> Cases:
    return joined(mapped_case_blocks(source, network, rules))


def mapped_case_blocks(
    source: Source, network: Network, rules: Sequence[MappingRow], *, withheld: Collection[str] = ()
) -> Iterator[Cases]:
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

    def read(row: Row) -> Patient:
        scores = [_score(row, column) for column in scored.values()]
        return row.number, [coder.state_in(row) for coder in coders], scores

    patients = parse_rows(without_totals(rows, columns, needed), read)
    if (first := next(patients, None)) is None:
        raise no_patients(name)
    return in_blocks(
        name,
        network,
        chain([first], patients),
        blank,
        variables=[coder.node.name for coder in coders],
        scores=scored,
        unused=tuple(c for c in columns if c not in {rule.column for rule in rules}),
    )


def _score(row: Row, column: str) -> float:
    text = row.text(column)
    return math.nan if text.lower() in MISSING else row.parse_number(column, text.rstrip("% "))


class _Coder:
    """The state that each text in a column means, worked out when first met."""

    def __init__(self, node: Node, rules: list[MappingRow]) -> None:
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
