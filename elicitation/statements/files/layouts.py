"""The layouts in which survey tools export: their headings, their own columns and test rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from elicitation.errors import InputError
from elicitation.files.rows import Row, column_key
from elicitation.files.tables import InputTable
from elicitation.maths.names import name_key
from elicitation.statements.files.cells import cell_in
from elicitation.statements.files.sheets import SurveySheet

LONG_FORM = ("round", "panellist", "item", "score")


@dataclass
class Column:
    key: str  # What study.toml calls it: its heading, where that is enough.
    wording: str
    answers: dict[int, str]  # The filled cells, by their place in `Export.rows`.
    heading: str = ""
    stem: str = ""  # The question that the rows of a grid share.
    part: str = ""  # The wording without the stem.
    about: str = ""  # Why its layout rules it out as a statement.

    def is_headed(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, squashed(self.heading)))


@dataclass
class Export:
    name: str
    rows: Sequence[Row]
    columns: list[Column]
    tool: str = ""
    is_long: bool = False  # Each row is one rating, and each item is made a column.
    details: list[Column] = field(default_factory=list)  # In long form, the person and the round.
    notes: list[str] = field(default_factory=list)

    @cached_property
    def record(self) -> Column | None:
        """REDCap's first column names the record, whatever its heading, unless it was deleted."""
        if self.tool != "REDCap":
            return None
        first, *others = self.headed("(record|study)id") or [c for c in self.columns if c.heading]
        is_one_of_a_series = any(_undigited(c) == _undigited(first) for c in others)
        repeats = len(set(first.answers.values())) < len(first.answers)
        may_repeat = self.headed(r"(redcap)?(eventname|repeatinstance)") or first.is_headed(".*id")
        return None if is_one_of_a_series or (repeats and not may_repeat) else first

    def headed(self, pattern: str) -> list[Column]:
        columns = self.details if self.is_long else self.columns
        return [column for column in columns if column.answers and column.is_headed(pattern)]


# Each tool's signs, of which a header must show two, and the other columns that it adds.
_TOOLS = {
    "Qualtrics": (
        "responseid|distributionchannel|responsetype|durationinseconds|recordeddate|finished"
        "|responseset|userlanguage",
        r"status|progress|recipient\w+|external(data)?reference|location(latitude|longitude"
        r"|accuracy)|q(recaptcha|relevantid|ballotbox|datapolicy|url|totalduration)\w*|sc0"
        r"|\w+(firstclick|lastclick|pagesubmit|clickcount)",
    ),
    "SurveyMonkey": ("respondentid|collectorid", r"customdata\d*"),
    "LimeSurvey": (
        "submitdate|datesubmitted|lastpage|startlanguage|seed",
        r"token|accesscode|datestamp|datestarted|datelastaction|ipaddr|refurl|referrerurl"
        r"|(interview|total)time|(group|question)time\w*|\w+\dtime",
    ),
    "REDCap": (
        r"recordid|redcap\w+|eventname|survey(identifier|timestamp)|repeat(instrument|instance)"
        r"|dataaccessgroup|\w*complete",
        r"\w+timestamp",
    ),
}
SENT = r"timestamp|tijdstempel|marcatemporal|horodateur|zeitstempel|completiontime"
_ANY_TOOL = rf"{SENT}|(start|end)(date|time)|ipaddress|(first|last)name|totalscore|score"
_TICK_BOX = re.compile(r"\w+___\w+|.*\(choice=.*\)", re.DOTALL)  # REDCap's, raw and labelled
_QUALTRICS_EXTRA = re.compile(r".*_(TEXT|DO|DO_.+|NPS_GROUP|RANK|GROUP)")
_GRID_ROW = re.compile(r"(?P<stem>[^\[]*)\[(?P<part>.+)\]", re.DOTALL)
_NO_PART = ("", "response", "open-ended response")


def _undigited(column: Column) -> str:
    return re.sub(r"\d", "", column.heading)


def squashed(heading: str) -> str:
    """Equal for "Response ID" and "ResponseId". LimeSurvey may write "id. Response ID"."""
    return re.sub(r"[\W_]", "", column_key(re.sub(r"^([a-z]+)\. .*", r"\1", heading)))


def long_export(table: InputTable) -> Export:
    """From a table that was read with `optional=LONG_FORM`."""
    if absent := [column for column in LONG_FORM[1:] if column not in table.columns]:
        raise InputError(*(f"{table.name}: The header has no column “{c}”." for c in absent))
    items: dict[str, Column] = {}
    pairs = table.parse(lambda row: (row.filled("panellist"), row.filled("item")))
    for place, (_, item) in enumerate(pairs):
        column = items.setdefault(name_key(item), Column(item, item, {}, item))
        if text := table.rows[place].text("score"):
            column.answers[place] = " ".join(text.split())
    details = [
        Column(c, c, {i: text for i, row in enumerate(table.rows) if (text := row.text(c))}, c)
        for c in table.columns
        if c not in ("item", "score")
    ]
    return Export(table.name, table.rows, list(items.values()), is_long=True, details=details)


def wide_export(name: str, grid: SurveySheet) -> Export:
    from openpyxl.utils import get_column_letter  # Slow to import, and only surveys need it.

    headings, rows = [" ".join(heading.split()) for heading in grid.headings], grid.rows
    tool = _tool(headings, rows)
    extra = _further_headings(tool, headings, rows)
    second = [
        _text(rows[0], i) if extra and not _is_ids(rows[0]) else "" for i in range(len(headings))
    ]
    answers: list[dict[int, str]] = [{} for _ in headings]
    for place, row in enumerate(rows[extra:]):
        for index in (index for index, text in enumerate(row.cells) if text):
            answers[index][place] = _text(row, index)
    columns = [
        Column(heading, under or heading, filled, heading)
        for heading, under, filled in zip(headings, second, answers, strict=True)
    ]
    for number, column in enumerate(columns, 1):
        column.key = f"column {get_column_letter(number)}"
        column.about = _about(tool, column)
        _split_wording(tool, column)
    has_parts = any(c.wording and not c.heading for c in columns[1:]) and tool != "Qualtrics"
    if extra and (tool == "SurveyMonkey" or has_parts):
        columns = list(_under_questions(columns, second))
    columns = [column for column in columns if column.wording or column.answers]
    uses = Counter(name_key(column.heading) for column in columns)
    for column in columns:
        if column.heading and uses[name_key(column.heading)] == 1:
            column.key = column.heading
    notes = [f"Row {row.number} holds further headings." for row in rows[:extra]]
    return Export(name, rows[extra:], columns, tool, notes=notes)


def _text(row: Row, index: int) -> str:
    return " ".join(row.cells[index].split()) if index < len(row.cells) else ""


def _is_ids(row: Row) -> bool:
    return any("ImportId" in cell and cell.startswith("{") for cell in row.cells)


def _tool(headings: list[str], rows: list[Row]) -> str:
    if any(map(_is_ids, rows[:2])):
        return "Qualtrics"
    # Qualtrics' legacy export heads its own columns V1, V2…, and names them in the next row.
    legacy = rows[0].cells if rows and headings[0] == "V1" else ()
    keys = {squashed(heading) for heading in (*headings, *legacy)}
    for tool, (signs, _) in _TOOLS.items():
        if sum(bool(re.fullmatch(signs, key)) for key in keys) > 1:
            return tool
    if any(re.fullmatch(r"record_id|redcap_\w+|\w+_complete|Complete\?", h) for h in headings):
        return "REDCap"
    return "Google Forms" if any(re.fullmatch(SENT, squashed(h)) for h in headings[:2]) else ""


def _further_headings(tool: str, headings: list[str], rows: list[Row]) -> int:
    """How many rows under the header hold wording or identifiers."""
    if ids := [count for count, row in enumerate(rows[:2], 1) if _is_ids(row)]:
        return ids[0]
    if not rows:
        return 0
    if tool == "SurveyMonkey":
        place = [*map(squashed, headings)].index("respondentid")
        return int(not _text(rows[0], place))
    if tool == "Qualtrics" and {"startdate", "responseid"} & set(map(squashed, rows[0].cells)):
        return 1
    # Otherwise, it is a row of different sentences above columns of numbers.
    over_numbers = [
        text
        for index, text in enumerate(rows[0].cells)
        if (under := [cell_in(t) for row in rows[1:20] if (t := _text(row, index))])
        and all(cell.number is not None or cell.no_score for cell in under)
        and text
    ]
    cells = [cell_in(text) for text in over_numbers]
    worded = all(" " in c.label and not c.is_score and not c.no_score for c in cells)
    return int(worded and len(set(over_numbers)) == len(over_numbers) > 1)


def _about(tool: str, column: Column) -> str:
    if tool == "Qualtrics" and re.fullmatch(r"V\d+", column.heading):
        column.heading = column.wording
    own = "|".join((_ANY_TOOL, *_TOOLS.get(tool, ())))
    # A statement may end in "complete" too, so REDCap's status is known by its exact heading.
    is_sentence = " " in column.heading and column.is_headed(r"\w+(complete|timestamp|\dtime)")
    if column.is_headed(own) and not is_sentence:
        return "added by the survey tool"
    if tool == "Qualtrics" and _QUALTRICS_EXTRA.fullmatch(column.heading):
        return "text or display order"
    return "tick boxes" if _TICK_BOX.fullmatch(column.heading) else ""


def _split_wording(tool: str, column: Column) -> None:
    if tool == "Qualtrics" and re.search(r"_\d+$", column.heading) and " - " in column.wording:
        column.stem, _, column.part = column.wording.partition(" - ")
    elif found := _GRID_ROW.fullmatch(column.wording):
        column.stem, column.part = found["stem"].strip(), found["part"].strip()


def _under_questions(columns: list[Column], second: list[str]) -> Iterator[Column]:
    """SurveyMonkey heads a question's first column, and names each part in the next row."""
    question = ""
    for column, part in zip(columns, second, strict=True):
        question = column.heading or question
        column.stem, column.part = question, "" if part.lower() in _NO_PART else part
    merged: list[Column] = []
    for _, group in groupby(columns, lambda column: column.stem):
        parts = list(group)
        if joined := _one_choice(parts, ""):
            merged.append(joined)
            continue
        for start, choices in groupby(parts, lambda column: column.part.partition(" - ")[0]):
            row = list(choices)
            merged += [joined] if (joined := _one_choice(row, start)) else row
    uses = Counter(column.part for column in merged)
    for column in merged:
        shared = uses[column.part] > 1 or cell_in(column.part).is_score
        both = " - ".join(filter(None, (column.stem, column.part)))
        wording = both if shared or not column.part else column.part
        stem = column.stem if column.part else ""
        yield replace(column, heading=wording, wording=wording, stem=stem)


def _one_choice(columns: list[Column], part: str) -> Column | None:
    """An expanded export gives each choice a column, of which a person fills one."""
    answers = {place: text for column in columns for place, text in column.answers.items()}
    if len(columns) < 2 or len(answers) < sum(len(column.answers) for column in columns):
        return None
    if any(len(set(column.answers.values())) > 1 for column in columns):
        return None
    if not part and any(" - " in c.part and not cell_in(c.part).is_score for c in columns):
        return None  # These are the rows of a grid.
    return replace(columns[0], part=part, answers=answers)
