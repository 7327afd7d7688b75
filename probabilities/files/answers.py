"""answers.csv, and its `given` column: a JSON object from each parent to its state."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from elicitation.errors import InputError, quoted
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.rows import Repeats, round_in
from elicitation.files.tables import MAX_PROBLEMS, Row
from elicitation.maths.names import Names, name_key
from probabilities.maths.answers import (
    NEVER_OFFER,
    NeverOffer,
    Question,
    Range,
    RowAnswer,
    Shares,
    Value,
    latest_of,
    with_limits,
)
from probabilities.maths.questions import describe, question_with
from structure.maths.graph import Structure
from variables.maths.definitions import Definition

RANGE = ("most_likely", "low", "high")
LIMITS = ("lowest", "highest")
OPTIONAL = ("round", "given", "state", "percent", *RANGE, *LIMITS, "discussed")
ANSWERS = FolderTable("answers", ("round", "panellist", "variable", *OPTIONAL[1:]), OPTIONAL)
_PAIRS = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=tuple)


def given_text(given: Mapping[str, str] | Iterable[tuple[str, str]]) -> str:
    states = dict(given)
    return json.dumps(states, ensure_ascii=False) if states else ""


def given_in(row: Row) -> tuple[tuple[str, str], ...]:
    """Each parent and state as typed, repeats included."""
    text = " ".join(row.text("given").split()) or "{}"  # Pasted text has non-breaking spaces.
    try:
        pairs = _PAIRS.decode(text)
    except (ValueError, RecursionError):
        pairs = None
    if not isinstance(pairs, tuple) or not all(isinstance(state, str) for _, state in pairs):
        raise row.error('“given” must be blank, or a JSON object such as {"Age": "80+"}.')
    return pairs


def question_in(row: Row, structure: Structure, name: str) -> Question:
    """A treatment may leave out the parents that it inherits, which are then normal."""
    parents = Names(structure.parents(name), f"parent of “{name}”")
    given = states_given(row, structure, parents, structure.own_parents(name), name)
    return question_with(structure, name, given)


def states_given(
    row: Row, structure: Structure, names: Names, needed: Sequence[str] = (), child: str = ""
) -> dict[str, str]:
    """The state of each of `names` that “given” holds. The `needed` parents of `child` must be."""
    given: dict[str, str] = {}
    problems = []
    for typed, state in given_in(row):
        if (name := names.get(typed)) is None:
            problems.append(names.unknown(typed))
        elif name in given:
            problems.append(f"“given” names “{name}” twice.")
        else:
            states = states_of(structure, name)
            given[name] = states.get(state) or state
            if state not in states:
                problems.append(states.unknown(state))
    problems += [
        f"“given” must name “{parent}”, a parent of “{child}”."
        for parent in needed
        if parent not in given
    ]
    if problems:
        raise row.error(*problems)
    return given


def states_of(structure: Structure, name: str) -> Names:
    return Names(structure[name].states, f"state of “{name}”")


_Key = tuple[int, Question, str]  # The round, the question and the panellist.


@dataclass(frozen=True)
class _Line:
    row: Row
    value: tuple[str, float] | Range | NeverOffer  # A tuple is one state's percentage.
    lowest: float | None
    highest: float | None
    discussed: bool


def read_answers(folder: StudyFolder, structure: Structure) -> tuple[RowAnswer, ...]:
    """Those that no later answer replaced."""
    return tuple(latest_of(read_every_answer(folder, structure)))


def read_every_answer(folder: StudyFolder, structure: Structure) -> list[RowAnswer]:
    """Round by round. A row with no figure is no answer."""
    table = ANSWERS.read(folder)
    if not {"percent", *RANGE}.intersection(table.columns):
        raise InputError(f"{table.name}: The header has no column “percent” or “most_likely”.")
    lines = _Lines(structure)
    problems: list[str] = []
    try:
        table.parse(lines.add)
    except InputError as error:
        if len(error.problems) > MAX_PROBLEMS:  # Answers past that point are only half read.
            raise
        problems += error.problems
    answers = []
    for (round_, question, who), own in sorted(lines.complete().items()):
        try:
            variable, discussed = structure[question.variable], any(line.discussed for line in own)
            value = _limited(variable, _value(variable, own), own)
            answers.append(RowAnswer(who, question, value, round_, discussed))
        except InputError as error:
            problems += map(own[0].row.problem, error.problems)
    if len(problems) > MAX_PROBLEMS:
        problems[MAX_PROBLEMS:] = [f"{table.name}: More problems follow these."]
    if problems:
        raise InputError(*problems)
    return answers


class _Lines:
    """Rows grouped into answers, since an answer in shares takes a row for each state."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._names = Names(structure.order)
        self._questions: dict[tuple[str, str], Question] = {}
        self._repeats = Repeats()
        self._lines: dict[_Key, list[_Line]] = defaultdict(list)
        self._faulty: set[tuple[str, str]] = set()

    def add(self, row: Row) -> None:
        try:
            self._add(row)
        except InputError:
            self._faulty.add(_author_and_variable(row))
            raise

    def complete(self) -> dict[_Key, list[_Line]]:
        """Leaves out answers that may have lost a faulty row, whose totals would mislead."""
        return {
            key: lines
            for key, lines in self._lines.items()
            if _author_and_variable(lines[0].row) not in self._faulty
        }

    def _add(self, row: Row) -> None:
        who, round_ = row.filled("panellist"), round_in(row)
        name = row.name_in("variable", self._names)
        if (typed := (name, row.text("given"))) not in self._questions:
            self._questions[typed] = question_in(row, self._structure, name)
        question = self._questions[typed]
        value = _line_value(row, self._structure, name)
        if not isinstance(value, tuple | Range) and any(map(row.text, LIMITS)):
            raise row.error("“lowest” and “highest” need a best figure in the same row.")
        if value is None:
            return
        lowest, highest = (row.number_in(end, percent=isinstance(value, tuple)) for end in LIMITS)
        discussed = bool(row.text("discussed")) and row.flag_in("discussed")
        key = (round_, question, name_key(who))
        conflict = f"{who} gives two answers to {describe(question)} in round {round_}."
        if isinstance(value, tuple):
            self._repeats.check(row, (key, value[0]), value, conflict)
        self._repeats.check(row, key, Shares if isinstance(value, tuple) else value, conflict)
        self._lines[key].append(_Line(row, value, lowest, highest, discussed))


def _author_and_variable(row: Row) -> tuple[str, str]:
    return name_key(row.text("panellist")), name_key(row.text("variable"))


def _line_value(
    row: Row, structure: Structure, name: str
) -> tuple[str, float] | Range | NeverOffer | None:
    if any(map(row.text, RANGE)):
        if row.text("percent"):
            raise row.error("Give either a percentage or a range, not both.")
        numbers = [row.parse_number(column, row.filled(column)) for column in RANGE]
        try:
            return Range.parse(structure[name], *numbers)
        except InputError as error:
            raise row.error(*error.problems) from None
    if name_key(row.text("percent")) == NEVER_OFFER:
        if not NeverOffer().suits(structure[name]):
            raise row.error(f"“{NEVER_OFFER}” is only for treatments, and “{name}” is not one.")
        return NeverOffer()
    if (percent := row.number_in("percent", percent=True)) is None:
        return None
    if not 0 <= percent <= 100:
        raise row.error(f"“percent” must be from 0 to 100, not {row.text('percent')}.")
    return row.name_in("state", states_of(structure, name)), percent


def _limited(variable: Definition, value: Value, lines: list[_Line]) -> Value:
    """A row's limits are those of its own state's share, or of its most likely value."""
    if isinstance(value, NeverOffer):
        return value
    by_state = {line.value[0]: line for line in lines if isinstance(line.value, tuple)}
    own = [*map(by_state.get, variable.states)] if by_state else [lines[0]]
    lowest = [line.lowest if line else None for line in own]
    return with_limits(variable, value, lowest, [line.highest if line else None for line in own])


def _value(variable: Definition, lines: list[_Line]) -> Value:
    if not isinstance(first := lines[0].value, tuple):
        return first
    percents = dict(line.value for line in lines if isinstance(line.value, tuple))
    missing = [state for state in variable.states if state not in percents]
    if missing and len(variable.states) > 2:
        states = quoted(missing)
        raise InputError(
            f"The shares for “{variable.name}” total {sum(percents.values()):g}, "
            f"and have no percentage for {states}."
        )
    rest = round(100 - first[1], 12)  # So that 70 for "no" equals 30 for "yes" to the last digit.
    return Shares.parse(variable, [percents.get(state, rest) for state in variable.states])
