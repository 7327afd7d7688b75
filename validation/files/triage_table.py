"""Any table of patients with an outcome column, and what their letters mention."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elicitation.errors import InputError
from elicitation.files.rows import column_key
from elicitation.files.tables import Row, Source, parse_rows, stream_table
from elicitation.maths.names import name_key
from validation.files.cases import MISSING, without_totals
from validation.maths.letters.extraction import FOUND
from validation.maths.triage.preprocessing import SMALLEST_CLASS, Columns, Indices

_IDENTIFYING = re.compile(
    r"(.* )?(id|identifier|uuid|mrn|bsn|dob|surname|postcode|email)|id .*|date of birth|patient|"
    r"(patient|case|record|subject|study|hospital|nhs|row) ?(id|no|nr|number|code)|"
    r"((patient|first|last|full) ?)?name"
)
MOST_PATIENTS, MOST_COLUMNS, MOST_CLASSES = 50_000, 300, 10
ID_HEADINGS = ("patient", "patient id", "patientid", "id")
Mentions = Mapping[
    str, Mapping[str, str]
]  # By patient and label: present, denied, absent or unclear.


def texts_in(rows: Sequence[Row], column: str) -> list[str]:
    """Each value in the spelling first met, and blank where it is missing."""
    spelt = dict.fromkeys((*MISSING, "n/a", "nan", "null"), "")
    cells = [row.text(column) for row in rows]
    meant = {cell: spelt.setdefault(name_key(cell), cell) for cell in dict.fromkeys(cells)}
    return [meant[cell] for cell in cells]


def is_named_as_identifier(column: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\.", " ", column)
    return bool(_IDENTIFYING.fullmatch(column_key(words)))


def feature_in(rows: Sequence[Row], column: str) -> NDArray[Any] | None:
    """Numbers or categories. None for values that single patients out, as ids and notes do."""
    texts = texts_in(rows, column)
    filled = {text: row for text, row in zip(texts, rows, strict=True) if text}
    numeric = sum(_is_number(row, column, text) for text, row in filled.items())
    if numeric < len(filled) and (numeric <= 10 or numeric < 0.8 * len(filled)):
        is_personal = len(filled) > max(10, sum(map(bool, texts)) / 2)
        return None if is_personal else np.array(texts, dtype=object)
    parsed = parse_rows(filled.values(), lambda row: row.parse_number(column, row.text(column)))
    numbers = dict(zip(filled, list(parsed), strict=True))
    values = np.array([numbers.get(text, math.nan) for text in texts])
    return None if _is_serial(values) else values


def _is_number(row: Row, column: str, text: str) -> bool:
    try:
        row.parse_number(column, text)
    except InputError:
        return False
    return True


def _is_serial(values: NDArray[Any]) -> bool:
    """Whole numbers that never repeat, and are in order, close together or long."""
    known = values[~np.isnan(values)]
    if len(known) < 20 or len(np.unique(known)) < len(known) or (known % 1).any():
        return False
    return bool((np.diff(known) > 0).all() or np.ptp(known) < 2 * len(known) or known.min() >= 1e4)


@dataclass(frozen=True)
class TriageTable:
    file: str
    target: str
    classes: list[str]
    outcomes: Indices
    columns: Columns
    file_rows: list[int]
    ids: list[str]  # Empty with no column of ids.
    identifiers: list[str]
    left_out: dict[str, int]


def read_triage_table(source: Source, target: str, id_column: str = "") -> TriageTable:
    name, headings, stream = stream_table(source, required=[*filter(None, (target, id_column))])
    stream = without_totals(stream, headings, [target])
    if (
        len(headings) > MOST_COLUMNS
        or len(rows := [*islice(stream, MOST_PATIENTS + 1)]) > MOST_PATIENTS
    ):
        raise InputError(
            f"{name}: The limit is {MOST_PATIENTS:,} patients and {MOST_COLUMNS} columns."
        )
    if twice := [heading for heading, count in Counter(headings).items() if count > 1]:
        raise InputError(f"{name}: The header has “{twice[0]}” more than once.")
    recorded = texts_in(rows, target)
    classes = _classes(name, target, recorded)
    used = [row for row, outcome in zip(rows, recorded, strict=True) if outcome in classes]
    outcomes = np.array([classes.index(outcome) for outcome in recorded if outcome in classes])
    others = [heading for heading in headings if heading != target]
    id_column = id_column or next(
        (h for k in ID_HEADINGS for h in others if column_key(h) == k), ""
    )
    read = {
        h: feature_in(used, h) for h in others if h != id_column and not is_named_as_identifier(h)
    }
    columns = {heading: values for heading, values in read.items() if values is not None}
    blank = recorded.count("")
    return TriageTable(
        name,
        target,
        classes,
        outcomes,
        columns,
        file_rows=[row.number for row in used],
        ids=_ids(used, id_column) if id_column else [],
        identifiers=[heading for heading in others if heading not in columns],
        left_out={"no_outcome": blank, "rare_outcome": len(rows) - len(used) - blank},
    )


def _classes(file: str, target: str, recorded: list[str]) -> list[str]:
    sizes = Counter(filter(None, recorded))
    classes = sorted(outcome for outcome, size in sizes.items() if size >= SMALLEST_CLASS)
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise InputError(
            f"{file}: “{target}” needs 2 to {MOST_CLASSES} classes of at least {SMALLEST_CLASS} "
            f"patients each. It has {len(classes)}."
        )
    return classes


def _ids(rows: Sequence[Row], column: str) -> list[str]:
    """A patient with two rows could be both learnt from and tested on."""
    seen: dict[str, int] = {}

    def patient(row: Row) -> str:
        if (key := name_key(row.text(column))) and seen.setdefault(key, row.number) != row.number:
            raise row.error(
                f"“{column}” is the same as in row {seen[key]}. Give each patient one row."
            )
        return key

    return list(parse_rows(rows, patient))


def read_mentions(source: Source) -> Mentions:
    """Read the table of mentions that the `letters` command prints."""
    mentions: dict[str, dict[str, str]] = {}

    def add(row: Row) -> None:
        if (found := row.text("found").lower()) not in FOUND:
            raise row.error(f"“found” must be present, denied, absent or unclear, not “{found}”.")
        own = mentions.setdefault(name_key(row.filled("patient")), {})
        if own.setdefault(name_key(row.filled("label")), found) != found:
            raise row.error("An earlier row says otherwise of this patient and label.")

    list(parse_rows(stream_table(source, required=("patient", "label", "found"))[2], add))
    return mentions
