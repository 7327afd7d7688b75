"""Ratings of statements, from a survey tool's export or from a row for each rating.

`propose` reads a file under the choices made so far, and lists the questions that are left.
"""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from elicitation.errors import InputError, quoted
from elicitation.files.folder import StudyFolder
from elicitation.files.rows import Repeats
from elicitation.files.sources import Source, load
from elicitation.files.tables import MAX_PROBLEMS, read_table
from elicitation.maths.names import name_key
from elicitation.statements.files.cells import BLANK, UNSURE, cell_in
from elicitation.statements.files.choices import Choices, choices_in
from elicitation.statements.files.columns import Candidate, column_called, propose_columns
from elicitation.statements.files.layouts import LONG_FORM, Column, Export, long_export, wide_export
from elicitation.statements.files.rows import (
    ROUND,
    SurveyResponse,
    responses_in,
    round_named,
    rounds_of_forms,
    settle_repeats,
    unfinished_rows,
)
from elicitation.statements.files.scales import Code, read_codes
from elicitation.statements.files.sheets import read_grid
from elicitation.statements.maths import Rating, Scale

MAX_STATEMENTS = 1000
NO_RATINGS = "no ratings"


@dataclass(frozen=True)
class Survey:
    ratings: list[Rating]
    items: list[str]  # In the file's order.
    scale: Scale
    labels: dict[int, str]  # The words that the file gives a score.
    notes: list[str]  # What was left out.


@dataclass(frozen=True)
class Ambiguity:
    """Something that the file does not settle."""

    text: str
    setting: str  # What would settle it in study.toml.


@dataclass
class SurveyReading:
    export: Export
    choices: Choices
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    questions: list[Ambiguity] = field(default_factory=list)
    responses: list[SurveyResponse] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    wording: dict[str, str] = field(default_factory=dict)  # By column.
    round_column: Column | None = None
    rounds: dict[str, int | None] = field(default_factory=dict)  # As in `Choices`.
    scale: Scale | None = None
    codes: list[Code] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)

    @property
    def statements(self) -> list[Column]:
        return [each.column for each in self.candidates if each.is_statement]

    @property
    def labels(self) -> dict[int, str]:
        worded = (code for code in self.codes if code.cell.label)
        return {code.meaning: code.cell.label for code in worded if isinstance(code.meaning, int)}

    def ask(self, text: str, setting: str) -> None:
        self.questions.append(Ambiguity(text, setting))

    def survey(self) -> Survey:
        name = self.export.name
        if self.questions:
            asked = (f"{name}: {q.text} In study.toml, set {q.setting}" for q in self.questions)
            raise InputError(*asked)
        if self.scale is None or all(rating.score is None for rating in self.ratings):
            raise InputError(f"{name}: The file holds no ratings.")
        items = list(dict.fromkeys(self.wording[column.key] for column in self.statements))
        return Survey(
            self.ratings, items, self.scale, self.labels, [*_notes(self), *_lookalikes(items)]
        )


def read_survey(folder: StudyFolder) -> Survey:
    choices = choices_in(folder.survey, folder.settings)
    survey = propose(folder.source("statements"), choices).survey()
    folder.panellists.update(rating.panellist for rating in survey.ratings)
    return survey


def propose(source: Source, choices: Choices) -> SurveyReading:
    name, content = load(source)
    if (grid := read_grid(name, content, choices.sheet)) is None:
        table = read_table((name, content), optional=LONG_FORM)
        return read_export(SurveyReading(long_export(table), choices))
    reading = SurveyReading(wide_export(name, grid), choices, grid.sheet, grid.sheets)
    if grid.other_sheets:
        reading.ask(
            f"These sheets may all hold ratings: {quoted([grid.sheet, *grid.other_sheets])}.",
            f"statement_sheet = {_toml(grid.sheet)}",
        )
    return read_export(reading)


def read_export(reading: SurveyReading) -> SurveyReading:
    export, choices = reading.export, reading.choices
    reading.responses = responses_in(export, choices)
    _choose_columns(reading)
    statements = reading.statements
    rated = {
        p for c in statements for p, text in c.answers.items() if cell_in(text).no_score != BLANK
    }
    for each in reading.responses:
        if statements and each.place not in rated and (each.counts or each.in_doubt):
            each.counts, each.reason, each.in_doubt = False, NO_RATINGS, False
    _choose_rounds(reading)
    if not export.is_long:
        settle_repeats(export, reading.responses, statements, choices)
    for each in reading.responses:
        if each.in_doubt and each.number not in (*choices.skip_rows, *choices.keep_rows):
            reading.ask(
                f"Does row {each.number} count ({each.reason})?",
                f"statement_skip_rows = [{each.number}], or else statement_keep_rows",
            )
    _choose_wording(reading)
    _choose_codes(reading)
    reading.ratings = _ratings(reading)
    return reading


def _choose_columns(reading: SurveyReading) -> None:
    export, choices = reading.export, reading.choices
    reading.candidates = propose_columns(export, {e.place for e in reading.responses if e.counts})
    if choices.round_column:
        columns = export.details or export.columns
        reading.round_column = column_called(
            choices.round_column, columns, "statement_round_column"
        )
    elif choices.round_column is None:
        reading.round_column = next(iter(export.headed(ROUND)), None)
    for each in reading.candidates:
        if each.column is reading.round_column:
            each.is_statement, each.in_doubt, each.reason = False, False, "names the round"
    if choices.columns is not None:
        chosen = {
            column_called(c, export.columns, "statement_columns").key for c in choices.columns
        }
        for each in reading.candidates:
            each.is_statement = each.column.key in chosen
    keys = [column.key for column in reading.statements]
    if len(keys) > 2 * MAX_STATEMENTS and not export.is_long:
        raise InputError(f"{export.name}: It may have {2 * MAX_STATEMENTS:,} statements at most.")
    setting = f"statement_columns = {_toml(keys or ['Q1', 'Q2'])}"
    if choices.columns is None and (doubts := [e for e in reading.candidates if e.in_doubt]):
        listed = "; ".join(f"{_named(each.column)} {each.reason}" for each in doubts)
        reading.ask(f"Which columns are statements? {listed}.", f"{setting}, with any of these")
    elif not keys and export.rows:
        reading.ask("No column holds ratings, such as 7 or “7 – Very important”.", setting)


def _choose_rounds(reading: SurveyReading) -> None:
    export, column = reading.export, reading.round_column
    counted = [each for each in reading.responses if each.counts]
    if column is None:
        forms = rounds_of_forms(export) | {
            column_called(name, export.columns, "statement_rounds").key: number
            for name, number in reading.choices.rounds.items()
        }
        reading.rounds = {c.key: forms.get(c.key, 1) for c in reading.statements} if forms else {}
        return
    chosen = {name_key(text): number for text, number in reading.choices.rounds.items()}
    texts = dict.fromkeys(column.answers.get(each.place, "") for each in counted)
    for text in texts:
        # A typed table may leave its first round blank.
        is_first = (len(texts) == 1 and cell_in(text).number is None) or (
            export.is_long and not text
        )
        reading.rounds[text] = (
            chosen.get(name_key(text)) or round_named(text) or is_first * 1 or None
        )
    for each in counted:
        each.round = reading.rounds[column.answers.get(each.place, "")]
    if unknown := [text for text, number in reading.rounds.items() if number is None]:
        example = {text: number for number, text in enumerate(list(texts)[:MAX_PROBLEMS], 1)}
        reading.ask(
            f"Which round is {quoted(unknown[:MAX_PROBLEMS])}, in “{column.key}”?",
            f'statement_rounds = {_toml(example)}, or statement_round_column = "" for one round',
        )


def _choose_wording(reading: SurveyReading) -> None:
    columns = reading.export.columns
    reading.wording = {column.key: column.wording or column.key for column in columns}
    for name, text in reading.choices.wording.items():
        if text.strip():
            key = column_called(name, columns, "statement_wording").key
            reading.wording[key] = " ".join(text.split())
    first: dict[str, str] = {}
    alike = defaultdict(list)
    for column in reading.statements:
        text = reading.wording[column.key]
        reading.wording[column.key] = text = first.setdefault(name_key(text), text)
        alike[text, None if reading.round_column else reading.rounds.get(column.key)].append(column)
    for (text, _), same in alike.items():
        if len(same) > 1:
            apart = {column.key: f"{text} ({column.key})" for column in same}
            reading.wording |= apart
            if any(column.key != column.heading for column in same):  # Perhaps a later round.
                reading.rounds = reading.rounds or {c.key: 1 for c in reading.statements}
                reading.ask(
                    f"The header has “{text}” twice or more: {quoted(apart)}.",
                    "statement_wording to tell them apart, statement_rounds to give each a round, "
                    "or statement_columns to use one",
                )


def _choose_codes(reading: SurveyReading) -> None:
    counted = {each.place for each in reading.responses if each.counts}
    cells = [
        (c, p, text) for c in reading.statements for p, text in c.answers.items() if p in counted
    ]
    reading.scale, reading.codes = read_codes(Counter(text for *_, text in cells), reading.choices)
    if cells and reading.scale is None:
        seen = [code.text for code in reading.codes if not code.cell.no_score][:MAX_PROBLEMS]
        reading.ask(
            f"Which scale was used? These answers do not settle it: {quoted(seen)}.",
            "statement_scale_high, and statement_scale_low if it starts at 0",
        )
    first = {text: (column, place) for column, place, text in reversed(cells)}
    for code in [code for code in reading.codes if code.is_open][:MAX_PROBLEMS]:
        column, place = first[code.text]
        where = f"{reading.export.rows[place].place}, “{column.key}”"
        example = _toml({code.text: BLANK if code.meaning is None else code.meaning})
        reading.ask(
            f"What does “{code.text}” mean ({where})? It {code.doubt}.",
            f'statement_codes = {example}, with a score, "{UNSURE}" or "{BLANK}"',
        )


def _ratings(reading: SurveyReading) -> list[Rating]:
    meanings, repeats = {code.text: code.meaning for code in reading.codes}, Repeats()
    ratings: dict[tuple[int, str, str], Rating] = {}
    for column in reading.statements:
        item = reading.wording[column.key]
        for place, text in column.answers.items():
            each, meaning = reading.responses[place], meanings.get(text)
            number = each.round if reading.round_column else reading.rounds.get(column.key, 1)
            if each.counts and number and meaning not in (None, BLANK):
                key = number, each.person or f"Row {each.number}", item
                twice = f"{each.person} rated “{item}” twice, differently."
                repeats.check(reading.export.rows[place], key, meaning, twice)
                ratings[key] = Rating(*key, meaning if isinstance(meaning, int) else None)
    return list(ratings.values())


def _notes(reading: SurveyReading) -> Iterator[str]:
    export = reading.export
    if export.tool:
        yield f"Read as an export from {export.tool}."
    if not reading.choices.scale:
        yield f"From the answers, the scale is taken as {reading.scale}."
    yield from export.notes
    if others := [sheet for sheet in reading.sheets if sheet != reading.sheet]:
        yield f"Sheets left out: {quoted(others)}."
    unused: dict[str, list[str]] = defaultdict(list)
    for each in reading.candidates:
        if not each.is_statement and each.column is not reading.round_column:
            unused[f"Columns left out ({each.reason or 'not chosen'})"].append(each.column.key)
    for column in export.details:
        if column.key not in LONG_FORM and column is not reading.round_column:
            unused["Columns left out"].append(column.key)
    unfinished = unfinished_rows(export)
    for row in reading.responses:
        if not row.counts:
            unused[f"Rows left out ({row.reason})"].append(str(row.number))
        elif row.place in unfinished:
            unused["Rows that count, though unfinished"].append(str(row.number))
    for code in reading.codes:
        if code.meaning in (UNSURE, BLANK) or (code.meaning != code.cell.number):
            unused["Answers read as"].append(f"“{code.text}” = {code.meaning}")
    yield from (f"{heading}: {'; '.join(names)}." for heading, names in unused.items())


def _lookalikes(items: Iterable[str]) -> list[str]:
    """Typed rows drift: "Rest" and "Rest." would each get some of one item's ratings."""
    alike = defaultdict(list)
    for item in items:
        alike[name_key(unicodedata.normalize("NFKC", item)).strip(" .?!\0")].append(item)
    return [f"Counted apart, though alike: {quoted(s)}." for s in alike.values() if len(s) > 1]


def _named(column: Column) -> str:
    is_coded = column.wording not in (column.key, "")
    return f"“{column.key}”" + f" ({column.wording[:80]})" * is_coded


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(", ", " = "))
