"""A file of patients: a row for each, and a column for each variable, score or outcome."""

import math
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product

import numpy as np

from bnbuild.maths.inference import UNOBSERVED, Findings
from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.states import find_state, unknown_state
from elicitation.errors import InputError, quoted
from elicitation.files.rows import column_key
from elicitation.files.tables import Row, Source, parse_rows, stream_table
from elicitation.maths.names import is_misspelling

MISSING = frozenset({"", "na", "?"})
TOTALS = frozenset({"total", "totals", "grand total"})
LISTED = 12
PATIENTS_PER_BLOCK = 10_000

Patient = tuple[int, list[int], list[float]]  # Their row's number, their states and their scores.


@dataclass(frozen=True)
class Cases:
    file: str
    findings: Findings  # In the smallest type that holds them, which arithmetic may overflow.
    file_rows: tuple[int, ...]  # Each patient's row, as a spreadsheet numbers it.
    unused: tuple[str, ...]  # Headings that name no variable.
    blank_rows: tuple[int, ...]  # Those of `file_rows` in which every cell is blank.
    scores: Mapping[str, FloatArray] = field(default_factory=dict)  # NaN where missing.

    def unused_note(self, *, apart_from: str = "") -> str:
        """A note that lists the unused columns, or blank if there are none."""
        unused = [f"“{c}”" for c in self.unused if column_key(c) != column_key(apart_from)]
        return f"{self.file}: Unused columns: {', '.join(unused)}." if unused else ""


def no_patients(file: str) -> InputError:
    return InputError(f"{file}: There are no patients under the header.")


def without_totals(
    rows: Iterable[Row], columns: Sequence[str], read: Collection[str]
) -> Iterator[Row]:
    """Refuses a row of totals. In a column that is `read`, “total” may be a value."""
    for row in rows:
        if row.cells[0].lower().rstrip(":") in TOTALS and columns[0] not in read:
            raise row.error("This is a row of totals, not a patient. Remove it.")
        yield row


def no_findings(network: Network, patients: int) -> Findings:
    smallest = np.min_scalar_type(-max(len(node.states) for node in network.nodes))
    return np.full((patients, len(network.nodes)), UNOBSERVED, dtype=smallest)


def joined(blocks: Iterable[Cases]) -> Cases:
    parts = list(blocks)
    return replace(
        parts[0],
        findings=np.concatenate([part.findings for part in parts]),
        file_rows=tuple(chain(*(part.file_rows for part in parts))),
        blank_rows=tuple(chain(*(part.blank_rows for part in parts))),
        scores={name: np.concatenate([p.scores[name] for p in parts]) for name in parts[0].scores},
    )


def in_blocks(
    file: str,
    network: Network,
    patients: Iterator[Patient],
    blank: list[int],
    *,
    variables: Sequence[str],
    scores: Collection[str] = (),
    unused: tuple[str, ...],
) -> Iterator[Cases]:
    """At least one. `blank` gains rows as the patients are read, and each block empties it."""
    places = [network.places[name] for name in variables]
    while True:
        filled, states, numbers = [], array(no_findings(network, 0).dtype.char), array("d")
        for number, own_states, own_scores in islice(patients, PATIENTS_PER_BLOCK):
            filled.append(number)
            states.fromlist(own_states)
            numbers.fromlist(own_scores)
        rows = sorted(filled + blank)
        at, findings = np.searchsorted(rows, filled), no_findings(network, len(rows))
        findings[at[:, None], places] = np.asarray(states).reshape(len(at), len(places))
        table = np.full((len(scores), len(rows)), np.nan)
        table[:, at] = np.asarray(numbers).reshape(len(at), len(scores)).T
        by_name = dict(zip(scores, table, strict=True))
        yield Cases(file, findings, tuple(rows), unused, tuple(blank), by_name)
        blank.clear()
        if len(filled) < PATIENTS_PER_BLOCK:
            return


def read_cases(source: Source, network: Network) -> Cases:
    return joined(case_blocks(source, network))


def case_blocks(
    source: Source, network: Network, *, withheld: Collection[str] = ()
) -> Iterator[Cases]:
    """The columns of `withheld` variables are neither read nor checked."""
    blank: list[int] = []
    name, columns, rows = stream_table(source, optional=network.names, blank_rows=blank)
    if not set(columns) & set(network.names):
        examples = quoted(network.names[:3])
        raise InputError(f"{name}: No column is named after a variable, such as {examples}.")
    unused = tuple(column for column in columns if column not in network.names)
    for typed, absent in product(unused, sorted({*network.names} - {*columns, *withheld})):
        if is_misspelling(typed, absent):
            raise InputError(
                f"{name}: Is “{typed}” the variable “{absent}”? If so, give it that heading. "
                "If not, give it a different one, or remove it."
            )
    variables = [each for each in network.names if each in columns and each not in withheld]
    spellings = [_Spellings(network[variable]) for variable in variables]
    positions: list[int] = []

    def patient(row: Row) -> Patient:
        if not positions:
            positions.extend(row.layout.positions[variable] for variable in variables)
        cells = row.cells
        try:
            typed = [cells[position] for position in positions]
        except IndexError:  # Some programs leave out a row's last cells when they are blank.
            typed = [*map(row.text, variables)]
        try:
            return row.number, [*map(dict.__getitem__, spellings, typed)], []
        except InputError as error:
            raise row.error(*error.problems) from None

    patients = parse_rows(rows, patient)
    return in_blocks(name, network, patients, blank, variables=variables, unused=unused)


class _Spellings(dict[str, int]):
    """The state that each text in a variable's column means, worked out when first met."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def __missing__(self, typed: str) -> int:
        index = find_state(self._node, typed)
        if index is None and typed.lower() not in MISSING:
            raise InputError(unknown_state(self._node, typed))
        return self.setdefault(typed, UNOBSERVED if index is None else index)


def read_score(source: Source, column: str, file_rows: Sequence[int]) -> FloatArray:
    """The score in each of these rows, or NaN where it is missing."""

    def score(row: Row) -> tuple[int, float | None]:
        missing = row.text(column).lower() in MISSING
        return row.number, None if missing else row.number_in(column, percent=True)

    found = dict(parse_rows(stream_table(source, required=[column])[2], score))
    return np.array([found.get(number) for number in file_rows], dtype=float)


def read_outcome(
    source: Source, column: str, state: str
) -> tuple[list[int], FloatArray, list[str]]:
    """The rows; for each, 1 for `state`, 0 for another and NaN if missing; and those others."""
    name, columns, rows = stream_table(source, required=[column])
    typed = {row.number: row.text(column) for row in without_totals(rows, columns, [column])}
    if not typed:
        raise no_patients(name)
    wanted = Node(column, (state, "\0"), (), np.full(2, 0.5))
    meanings = dict.fromkeys(typed.values(), 0.0)
    for text in meanings:
        if find_state(wanted, text) == 0:
            meanings[text] = 1.0
        elif text.lower() in MISSING:
            meanings[text] = math.nan
    others = [text for text, meaning in meanings.items() if meaning == 0][:LISTED]
    if len(others) > 1 and 1 not in meanings.values():
        listed = quoted(others)
        raise InputError(f"{name}: “{column}” is never “{state}”. Its values include {listed}.")
    return list(typed), np.array([meanings[text] for text in typed.values()]), others
