"""Any table of patients with an outcome column, and what their letters mention."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from elicitation.errors import InputError
from elicitation.files.rows import column_key
from elicitation.files.tables import Row, Source, parse_rows, stream_table
from elicitation.maths.names import name_key
from validation.files.cases import without_totals
from validation.files.triage_columns import feature_in, is_named_as_identifier, texts_in
from validation.maths.letters.extraction import FOUND
from validation.maths.triage.preparing import Columns
from validation.maths.triage.split import SMALLEST_CLASS, Indices

MOST_PATIENTS, MOST_COLUMNS, MOST_CLASSES = 50_000, 300, 10
ID_HEADINGS = ("patient", "patient id", "patientid", "id")
Mentions = Mapping[
    str, Mapping[str, str]
]  # By patient and label: present, denied, absent or unclear.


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
    """What the `letters` command prints."""
    mentions: dict[str, dict[str, str]] = {}

    def add(row: Row) -> None:
        if (found := row.text("found").lower()) not in FOUND:
            raise row.error(f"“found” must be present, denied, absent or unclear, not “{found}”.")
        own = mentions.setdefault(name_key(row.filled("patient")), {})
        if own.setdefault(name_key(row.filled("label")), found) != found:
            raise row.error("An earlier row says otherwise of this patient and label.")

    list(parse_rows(stream_table(source, required=("patient", "label", "found"))[2], add))
    return mentions
