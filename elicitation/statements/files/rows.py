"""Which of a survey's rows count, whose each is, and in which round."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.statements.files.cells import cell_in
from elicitation.statements.files.choices import MAX_ROUND, Choices
from elicitation.statements.files.layouts import SENT, Column, Export, squashed

_EMAIL = (
    r"(your|recipient)?e?mail(address|adres)?|username|external(data)?reference|token|accesscode"
)
_ID = (
    r"id|(panell?ist|participant|respondent|response|record|rater|expert|person|study|subject)"
    r"(id|number|no|code)?"
)
_NAME = r"(whatis)?(your)?(full)?name|naam|nombre"
PERSON = f"{_EMAIL}|{_ID}|{_NAME}"
ROUND = r"(delphi|survey)?(round|ronde|ronda|wave)(no|number)?|redcapeventname|eventname"
_ROUND_NUMBER = re.compile(
    r"(?:^|round|ronde|ronda|wave|(?<![a-z])r)[ _]?(\d{1,5})(?:\.0)?(?![\d./-])"
)
_NOBODY = re.compile(r"an[oó]n([iy]e?m\w*)?|n/?a|\W*")
_TIME = rf"{SENT}|enddate|submitdate|datesubmitted"
# Qualtrics numbers a preview 1, a test 2 and spam 8, and adds 4 if imported or 16 if offline.
_NOT_REAL = re.compile(r"1|2|8|9|12|17|.*(preview|test|spam).*")
_SUMMARY = re.compile(r"(median|mean|average|total|iqr|stdev|sum|count|consensus|mode)\b.*|%.*")
_MAYBE_SUMMARY = re.compile(r"n|sd|min|max|minimum|maximum|range|q1|q3")


@dataclass
class SurveyResponse:
    place: int
    number: int
    person: str  # Blank if the file does not say.
    counts: bool = True
    reason: str = ""  # Why it does not count, or may not.
    in_doubt: bool = False
    round: int | None = None


def responses_in(export: Export, choices: Choices) -> list[SurveyResponse]:
    named = [c for pattern in (_EMAIL, _ID, _NAME) for c in export.headed(pattern)]
    if export.is_long:
        named = export.headed("panellist")
    elif export.record:
        named = [export.record]
    elif export.tool:  # A tool's own identifier is new for each submission.
        named.sort(key=lambda column: column.is_headed(r"id|respon\w+id"))
    else:
        named.sort(key=lambda column: not column.is_headed(_ID))
    responses = [
        SurveyResponse(place, row.number, next(filter(None, (_who(c, place) for c in named)), ""))
        for place, row in enumerate(export.rows)
    ]
    if not export.is_long:
        _mark_non_people(export, responses)
    skip, keep = set(choices.skip_rows), set(choices.keep_rows)
    if unknown := (skip | keep) - {each.number for each in responses}:
        keys = "statement_skip_rows or statement_keep_rows"
        raise InputError(f"{export.name}: Row {min(unknown)}, in {keys}, holds no answers.")
    for each in responses:
        if each.number in skip:
            each.counts, each.reason = False, each.reason or "left out by choice"
        elif each.number in keep:
            each.counts = True
    return responses


def _who(column: Column, place: int) -> str:
    who = name_key(column.answers.get(place, ""))
    return "" if _NOBODY.fullmatch(who) else who


def _mark_non_people(export: Export, responses: list[SurveyResponse]) -> None:
    is_qualtrics = export.tool == "Qualtrics"
    status = export.headed("status|responsetype|distributionchannel") if is_qualtrics else []
    for each in responses:
        if any(_NOT_REAL.fullmatch(c.answers.get(each.place, "").lower()) for c in status):
            each.counts, each.reason = False, "a preview, a test or spam"
        elif _SUMMARY.fullmatch(_row_label(export, each)):
            each.counts, each.reason = False, "a summary"
    for each in reversed(responses):
        is_unnamed = not each.person and all(other.person for other in responses[: each.place])
        is_unsent = any(
            each.place not in column.answers and len(column.answers) == each.place
            for column in export.headed(SENT)
        )
        if (
            each.counts
            and each.place
            and (is_unnamed or is_unsent or _MAYBE_SUMMARY.fullmatch(_row_label(export, each)))
        ):
            each.counts, each.reason, each.in_doubt = False, "may be a summary", True
        elif each.counts:
            break


def _row_label(export: Export, response: SurveyResponse) -> str:
    first = response.person or next(filter(None, export.rows[response.place].cells))
    return name_key(first).rstrip(":") if len(first) < 25 else ""


def round_named(text: str) -> int | None:
    """2 for "2", "Round 2" or "round_2_arm_1"."""
    found = _ROUND_NUMBER.search(text.lower())
    if found and found.start() == 0 and text[0].isdigit() and cell_in(text).number is None:
        return None  # Such as "6 months".
    return int(found[1]) if found and 0 < int(found[1]) <= MAX_ROUND else None


def rounds_of_forms(export: Export) -> dict[str, int]:
    """By column. REDCap ends each form with its status, and a form may be named for its round."""
    rounds: dict[str, int] = {}
    form: list[str] = []
    for column in export.columns if export.tool == "REDCap" else ():
        form.append(column.key)
        if column.heading.endswith("_complete"):
            if number := round_named(column.heading):
                rounds |= dict.fromkeys(form, number)
            form = []
    return rounds


def settle_repeats(
    export: Export, responses: list[SurveyResponse], statements: list[Column], choices: Choices
) -> None:
    """Of a form that one person sent twice in a round, the last counts."""
    by_person = defaultdict(list)
    for each in responses:
        if each.counts and each.person:
            by_person[each.round, each.person].append(each)
    is_form = export.tool not in ("", "REDCap")
    # So many repeats are more likely two rounds, or a column that does not tell people apart.
    is_common = sum(len(group) - 1 for group in by_person.values()) > max(2, len(by_person) / 3)
    unfinished, orders = unfinished_rows(export), _times(export)
    for group in (group for group in by_person.values() if len(group) > 1):
        given = ({c.answers[e.place] for e in group if e.place in c.answers} for c in statements)
        if not is_form and all(len(texts) < 2 for texts in given):
            continue  # One person's answers, over several rows.
        lasts = {
            max(
                (e.place not in unfinished, times.get(e.place, datetime.min), e.place)
                for e in group
            )[2]
            for times in orders or [{}]
        }
        last = responses[max(lasts)]
        for each in (each for each in group if each is not last):
            each.reason = f"the same person as row {last.number}"
            each.in_doubt = not is_form or is_common or len(lasts) > 1
            each.counts, each.person = each.number in choices.keep_rows, ""


def unfinished_rows(export: Export) -> set[int]:
    finished = export.headed("finished") if export.tool == "Qualtrics" else []
    places = {
        p for c in finished for p, text in c.answers.items() if squashed(text) in ("0", "false")
    }
    for column in export.headed("submitdate|datesubmitted"):
        places |= set(range(len(export.rows))) - set(column.answers)
    return places


def _times(export: Export) -> list[dict[int, datetime]]:
    """When each row was sent, under each order of day, month and year that fits every row."""
    orders = []
    for column in export.headed(_TIME)[:1]:
        for order in ((0, 1, 2), (2, 1, 0), (2, 0, 1)):
            with suppress(ValueError, IndexError, OverflowError):
                orders.append({p: _time(text, order) for p, text in column.answers.items()})
    return orders


def _time(text: str, order: tuple[int, int, int]) -> datetime:
    numbers = [int(digits) for digits in re.findall(r"\d+", re.split("GMT|UTC", text)[0])]
    year, month, day = (numbers[index] for index in order)
    hour, minute, second = [*numbers[3:], 0, 0, 0][:3]
    if half := re.search(r"\b([ap])\.? ?m\b", text.lower()):
        hour = hour % 12 + 12 * (half[1] == "p")
    if year < 1000 and max(numbers[:3]) > 1000:
        raise ValueError(text)
    return datetime(year, month, day, hour, minute, second)
