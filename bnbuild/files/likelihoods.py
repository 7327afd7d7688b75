"""Reading a table with a row for each state of each finding, and a column for each diagnosis."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from typing import TypeVar

import numpy as np

from bnbuild.maths.likelihoods import DIAGNOSIS, Frequencies, diagnostic_network
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.uncertainty import Uncertainty
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.files.tables import InputTable, Row, Source, read_table
from elicitation.maths.names import name_key
from variables.maths.definitions import Category

COLUMNS = ("finding", "state", "category")
MOST_DIAGNOSES, MOST_ROWS, MOST_PATIENTS = 30, 1000, 1e9
ROUNDING = 0.02
TOTALS = {"total", "totals", "sum"}
CATEGORIES = dict.fromkeys(("", "sign", "symptom"), Category.SIGN) | dict.fromkeys(
    ("risk", "risk factor"), Category.RISK
)
TEMPLATE = csv_text(
    (*COLUMNS, "Not serious", "Diagnosis A", "Diagnosis B"),
    [
        ("Prevalence", "", "", 70, 20, 10),
        ("Smoker", "yes", "risk", 20, 35, 50),
        ("Smoker", "no", "risk", 80, 65, 50),
        ("Pain", "none", "sign", 60, 20, 5),
        ("Pain", "mild", "sign", 35, 50, 25),
        ("Pain", "severe", "sign", 5, 30, 70),
    ],
)

T = TypeVar("T")


class Unit(StrEnum):
    COUNTS = "counts"
    PERCENTAGES = "percentages"
    PROPORTIONS = "proportions"


def read_likelihoods(source: Source, unit: Unit) -> tuple[Network, Uncertainty]:
    table = read_table(source, required=COLUMNS[:2], optional=COLUMNS[2:], free_form=True)
    reader = _Reader(table.name, _diagnoses(table), unit)
    groups = _grouped(table.rows)
    prevalence, patients = groups.pop("prevalence", []), groups.pop("patients", [])
    diagnosis = reader.noting(partial(reader.diagnosis, prevalence, patients))
    findings = [reader.noting(partial(reader.finding, rows, patients)) for rows in groups.values()]
    if not findings:
        reader.problems.append(f"{table.name}: The table has no findings.")
    if reader.problems or diagnosis is None:
        raise InputError(*dict.fromkeys(reader.problems))
    return diagnostic_network(diagnosis, list(filter(None, findings)))


def _diagnoses(table: InputTable) -> tuple[str, ...]:
    names = tuple(column for column in table.columns if column not in COLUMNS)
    keys = list(map(name_key, names))
    problems = [
        f"The header has “{n}” more than once." for n in names if keys.count(name_key(n)) > 1
    ]
    problems += [
        f"Remove “{n}”: each column is a diagnosis." for n in names if name_key(n) in TOTALS
    ]
    if not 2 <= len(names) <= MOST_DIAGNOSES:
        problems = [f"The header needs 2 to {MOST_DIAGNOSES} diagnoses, and has {len(names)}."]
    if len(table.rows) > MOST_ROWS:
        problems.append(f"The table may have {MOST_ROWS:,} rows at most.")
    if problems:
        raise InputError(*(f"{table.name}: {problem}" for problem in dict.fromkeys(problems)))
    return names


def _grouped(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """A blank finding continues the one above, as merged cells do."""
    groups: dict[str, list[Row]] = {}
    key = ""
    for row in rows:
        key = name_key(row.text("finding")) or key
        groups.setdefault(key, []).append(row)
    return groups


class _Reader:
    def __init__(self, file: str, diagnoses: tuple[str, ...], unit: Unit) -> None:
        self.file, self.diagnoses, self.unit = file, diagnoses, unit
        self.whole = 100 if unit is Unit.PERCENTAGES else 1
        self.problems: list[str] = []

    def noting(self, read: Callable[[], T]) -> T | None:
        try:
            return read()
        except InputError as error:
            self.problems.extend(error.problems)
            return None

    def diagnosis(self, prevalence: list[Row], patients: list[Row]) -> Frequencies:
        if repeated := [*prevalence[1:], *patients[1:]]:
            raise repeated[0].error("Prevalence and Patients take one row each. Name this finding.")
        if not (rows := prevalence or patients):
            raise InputError(f"{self.file}: Add a row with “Prevalence” or “Patients” as finding.")
        [numbers] = self._numbers(rows, percent=bool(prevalence), whole=not prevalence)
        if prevalence and not any(abs(numbers.sum() / n - 1) <= ROUNDING for n in (1, 100)):
            raise rows[0].error(
                f"The prevalences total {numbers.sum():g}, and must total 100 or 1. "
                "If they are counts, call the row “Patients”."
            )
        if not numbers.all():
            raise rows[0].error(f"“{self.diagnoses[numbers.argmin()]}” must be more than 0.")
        return Frequencies(DIAGNOSIS, self.diagnoses, numbers, not prevalence, Category.JUDGEMENT)

    def finding(self, rows: list[Row], patients: list[Row]) -> Frequencies:
        name, are_counts = rows[0].filled("finding"), self.unit is Unit.COUNTS
        if name_key(name) in {*TOTALS, name_key(DIAGNOSIS)}:
            raise rows[0].error(f"“{name}” cannot be a finding. Remove the row, or rename it.")
        category, states = (
            self.noting(partial(_category, rows)),
            self.noting(partial(_states, rows)),
        )
        numbers = self._numbers(rows, percent=self.whole == 100, whole=are_counts)
        if len(rows) == 1:
            numbers = np.vstack([numbers, self._rest(rows[0], numbers[0], patients)])
        if problems := [
            f"“{name}” totals {total:g} for “{diagnosis}”, and must total "
            + ("at least 1 patient." if are_counts else f"{self.whole}.")
            for diagnosis, total in zip(self.diagnoses, numbers.sum(axis=0), strict=True)
            if (total == 0 if are_counts else abs(total / self.whole - 1) > ROUNDING + 1e-9)
        ]:
            raise rows[0].error(*problems)
        if category is None or states is None:
            raise InputError
        return Frequencies(name, states, numbers.T / self.whole, are_counts, category)

    def _rest(self, row: Row, have: FloatArray, patients: list[Row]) -> FloatArray:
        """Those without a finding that has one row."""
        totals = np.full(len(have), float(self.whole))
        if self.unit is Unit.COUNTS:
            if not patients:
                raise row.error("Add a row for those without this finding, or a “Patients” row.")
            totals = self._numbers(patients, percent=False, whole=True)[0]
        if problems := [
            f"“{diagnosis}” is {number:g}, which is more than {total:g}."
            for diagnosis, number, total in zip(self.diagnoses, have, totals, strict=True)
            if number > total
        ]:
            raise row.error(*problems)
        return totals - have

    def _numbers(self, rows: list[Row], *, percent: bool, whole: bool) -> FloatArray:
        cells = [
            [self.noting(partial(_number, row, name, percent, whole)) for name in self.diagnoses]
            for row in rows
        ]
        if any(None in line for line in cells):
            raise InputError  # Each cell's problem is noted.
        return np.array(cells, dtype=float)


def _number(row: Row, column: str, percent: bool, whole: bool) -> float:
    typed = row.filled(column)
    number = row.number_in(column, percent=percent) or 0.0
    if not 0 <= number <= MOST_PATIENTS:
        raise row.error(f"“{column}” must be from 0 to {MOST_PATIENTS:,.0f}, not {typed}.")
    if whole and not number.is_integer():
        raise row.error(f"“{column}” counts patients, so must be a whole number, not {typed}.")
    return number


def _states(rows: list[Row]) -> tuple[str, ...]:
    if len(rows) == 1:
        state = rows[0].text("state") or "yes"
        opposites = {"yes": "no", "no": "yes", "present": "absent", "absent": "present"}
        if name_key(state) not in opposites:
            raise rows[0].error(f"Only “{state}” has a row. Add this finding's other states.")
        return state, opposites[name_key(state)]
    states: dict[str, str] = {}
    for row in rows:
        if name_key(state := row.filled("state")) in states:
            raise row.error(f"This finding already has the state “{state}”.")
        states[name_key(state)] = state
    return tuple(states.values())


def _category(rows: list[Row]) -> Category:
    row = next((row for row in rows if row.text("category")), rows[0])
    if (category := CATEGORIES.get(name_key(row.text("category")))) is None:
        raise row.error(f"“category” must be risk or sign, not “{row.text('category')}”.")
    return category
