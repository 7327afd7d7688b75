"""Proposing which of a survey's columns are statements, and saying where that is in doubt."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import takewhile

from elicitation.errors import InputError
from elicitation.maths.names import Names, name_key
from elicitation.statements.files.cells import DECIMAL, SCALE_WORD, Cell, cell_in
from elicitation.statements.files.layouts import Column, Export
from elicitation.statements.files.rows import PERSON, ROUND

_INDEX = r"|no|nr|x|n|row|index|number|unnamed0|\d|sno|rownames?"
# Questions that can only be about the person, and words that a statement might use too.
_PERSONAL = re.compile(
    r"^(how (many years|long have you|old)|what is your|what's your"
    r"|(number of )?years (of|in|since)"
    r" (\w+ )?(post|practice|experience|qualif|role))"
    r"|^(consent|profession|role|country|special\w+ty|(any |other )?comments?)\W*$"
)
_MAYBE_PERSONAL = re.compile(
    r"\b(your|are you|do you (work|have|consent)|have you|how many|which of|years|yrs|consent"
    r"|i (agree to|confirm|have read)|rank)\b"
    r"|^(\w+ )?(age|sex|gender|group|site|cent(re|er)|status|progress|finished|total|sum|mean"
    r"|average|median|experience|profession|role|country|region|stakeholder|id|code)( \w+)?\W*$"
)
_LISTS_STATEMENTS = r"(statement|item|question|outcome|recommendation|indicator)s?(text|wording)?"
_COMMENT = re.compile(r"\b(comments?|feedback|suggestions?|explain|remarks?)\b")
_ASKS_A_RATING = re.compile(r"\b(rate|rating|how much do you agree|to what extent|how important)\b")
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "checked", "unchecked", "not selected"}


@dataclass
class Candidate:
    column: Column
    is_statement: bool
    reason: str = ""  # Why it is not one, or may not be.
    in_doubt: bool = False


def propose_columns(export: Export, rows: set[int]) -> list[Candidate]:
    """Judged on the rows that count."""
    if export.is_long:
        return [Candidate(column, True) for column in export.columns]
    cells = {
        column.key: [cell_in(text) for place, text in column.answers.items() if place in rows]
        for column in export.columns
    }
    candidates = [_alone(export, column, cells[column.key]) for column in export.columns]
    _refuse_transposed(export, candidates)
    _compare(candidates, {key: [c for c in each if not c.no_score] for key, each in cells.items()})
    return candidates


def column_called(name: str, columns: list[Column], key: str) -> Column:
    """By its heading, or else by its wording."""
    found = [column for column in columns if name_key(column.key) == name_key(name)] or [
        column
        for column in columns
        if name_key(name) in map(name_key, (column.wording, column.heading))
    ]
    if len(found) == 1:
        return found[0]
    keys = " or ".join(f"“{column.key}”" for column in found)
    unknown = Names((column.key for column in columns), "column").unknown(name)
    raise InputError(f"{key}: " + (f"“{name}” could be {keys}. Name one." if found else unknown))


def _refuse_transposed(export: Export, candidates: list[Candidate]) -> None:
    """With a row for each statement, the panellists would be given the verdicts."""
    for each in takewhile(lambda each: not each.is_statement, candidates):
        texts = set(each.column.answers.values())
        is_list = each.reason == "not ratings" and len(texts) == len(export.rows)
        if is_list and each.column.is_headed(_LISTS_STATEMENTS):
            raise InputError(
                f"{export.name}: “{each.column.heading}” seems to list a statement in each row. "
                "Give each person a row and each statement a column (in Excel: Paste Special, "
                "Transpose). If the rows are people already, rename that column."
            )


def _alone(export: Export, column: Column, cells: list[Cell]) -> Candidate:
    given = [cell for cell in cells if not cell.no_score and not cell.may_be_missing_code]
    scores = [cell for cell in given if cell.is_score]
    words = name_key(column.wording.replace("_", " "))
    is_bare = not any(SCALE_WORD.search(cell.label.lower()) for cell in scores)
    is_open = is_bare and not column.stem and not _ASKS_A_RATING.search(words)
    numbers = [cell_in(text).number for text in column.answers.values()]
    is_first = column is export.columns[0]
    counts_rows = numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    if column.about:
        return Candidate(column, False, column.about)
    if column.is_headed(f"{PERSON}|{ROUND}") or column is export.record:
        return Candidate(column, False, "names the person or the round")
    if not cells:
        return Candidate(column, False, "empty")
    if is_first and column.is_headed(_INDEX) and (counts_rows or not column.heading):
        return Candidate(column, False, "numbers the rows")
    if is_open and _PERSONAL.search(words):
        return Candidate(column, False, "about the person")
    if not given:
        return Candidate(column, False, "no scores")
    if len(scores) * 2 < len(given):
        if all(cell.is_score or DECIMAL.fullmatch(cell.label) for cell in given):
            return Candidate(column, False, "has numbers that are not whole", True)
        return Candidate(column, False, "not ratings")
    if counts_rows and len(numbers) > 2 and is_bare and (is_first or len(numbers) > 4):
        return Candidate(column, False, "may number the rows", len(numbers) < 5 or not is_first)
    if not column.stem and _COMMENT.search(words) and len(cells) * 2 <= len(export.rows):
        return Candidate(column, False, "may be comments", True)
    if not column.wording:
        return Candidate(column, False, "has no heading", True)
    if is_open and _MAYBE_PERSONAL.search(words):
        return Candidate(column, False, "may be about the person", True)
    if any(cell.number is not None and not cell.is_score for cell in given):
        return Candidate(column, False, "has numbers that fit no scale", True)
    return Candidate(column, True)


def _compare(candidates: list[Candidate], cells: dict[str, list[Cell]]) -> None:
    """The statements of one survey are asked alike, so one that differs is in doubt."""
    likely = [each for each in candidates if each.is_statement]
    families = Counter(_family(each.column) for each in likely)
    grouped = sum(count for family, count in families.items() if family and count > 2)
    labels: dict[int | None, Counter[str]] = defaultdict(Counter)
    for each in likely:
        for number, step in {(cell.number, cell.step) for cell in set(cells[each.column.key])}:
            labels[number][step] += 1
    worded = sum(all(cell.label for cell in cells[each.column.key]) for each in likely)
    top = max((c.number or 0 for e in likely for c in cells[e.column.key] if c.is_score), default=0)
    for each in likely:
        own, family = set(cells[each.column.key]), _family(each.column)
        is_bare = not any(cell.label for cell in own)
        is_apart = not each.column.stem and (not family or families[family] < 3)
        numbered = [cell for cell in own if cell.number is not None]
        if any(labels[c.number][c.step] * 2 < labels[c.number].total() for c in numbered) or (
            is_bare and worded * 2 > len(likely) and None in labels
        ):
            each.reason = "is answered in other words than the rest"
        elif is_bare and is_apart and grouped * 2 > len(likely):
            each.reason = "stands apart from the other questions"
        elif is_bare and top > 2 and len(cells[each.column.key]) > 4 and _is_binary(own):
            each.reason = "may be a tick box or a yes or no" if not each.column.stem else ""
        each.is_statement, each.in_doubt = not each.reason, bool(each.reason)
    _unknown_scales(candidates, cells)


def _is_binary(cells: set[Cell]) -> bool:
    return {1} <= {cell.number for cell in cells} <= {0, 1}


def _family(column: Column) -> str:
    """Equal for the rows of one grid, and for coded headings such as s1 and s12."""
    is_coded = column.wording == column.heading and " " not in column.heading
    return column.stem or (re.sub(r"\d.*", "#", column.heading) if is_coded else "")


def _unknown_scales(candidates: list[Candidate], cells: dict[str, list[Cell]]) -> None:
    """Columns of words that repeat, and that other columns use too, may be on a scale of words."""
    steps = {
        each.column.key: {cell.step for cell in set(cells[each.column.key]) if cell.label}
        for each in candidates
        if each.is_statement or each.reason == "not ratings"
    }
    uses = Counter(step for own in steps.values() for step in own)
    varied = {step for own in steps.values() if len(own) > 1 for step in own}
    stems = {each.column.stem for each in candidates if each.is_statement} - {""}
    none_found = not any(each.is_statement for each in candidates)
    for each in (each for each in candidates if each.reason == "not ratings"):
        own = steps[each.column.key]
        if not own or len(own) > 11 or (own <= _YES_OR_NO and not none_found):
            continue
        if _COMMENT.search(each.column.wording.lower()):
            continue
        on_scale = sum(len(step) < 60 and bool(SCALE_WORD.search(step)) for step in own)
        repeats = len(own) < len(cells[each.column.key])
        is_shared = repeats and sum(uses[step] > 1 for step in own) * 2 >= len(own)
        is_in_grid = repeats and each.column.stem in stems
        if is_in_grid or (is_shared and own <= varied) or (repeats and on_scale * 2 > len(own)):
            each.is_statement, each.in_doubt = none_found, True
            each.reason = "may be rated in words"
