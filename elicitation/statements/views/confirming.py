"""The screen on which a researcher confirms how a file of ratings is read.

Whatever the screen put in doubt, and whatever was changed on it, comes back as a choice. The rest
is proposed afresh, so that the meaning of "Agree" follows a change of scale.
"""

from collections import Counter, defaultdict
from typing import Any

from django.http import QueryDict

from elicitation.maths.names import name_key
from elicitation.maths.settings import MethodSettings
from elicitation.statements.files.cells import BLANK, UNSURE, Meaning
from elicitation.statements.files.choices import MAX_ROUND, Choices
from elicitation.statements.files.surveys import NO_RATINGS, Reading
from elicitation.statements.forms import SCALE_CHOICES, SCALES
from elicitation.statements.maths.consensus import HIGHEST_SCORE, summarise_ratings
from elicitation.statements.queries.results import row_for
from elicitation.statements.wording import rule

MAX_ROWS_LISTED = 1000
_MEANINGS: dict[str, Meaning] = {str(each): each for each in range(HIGHEST_SCORE + 1)}
_MEANINGS |= {UNSURE: UNSURE, BLANK: BLANK}


def choices_posted(data: QueryDict) -> Choices:
    sheet = data.get("sheet") or None
    if data.get("shown_sheet") != data.get("sheet", ""):  # The rest describes another sheet.
        return Choices(sheet=sheet)

    def named(prefix: str) -> dict[str, str]:
        fields = ((name, data.get(name, "")) for name in data if name.startswith(prefix))
        return {name.removeprefix(prefix): value for name, value in fields}

    def rows(name: str) -> set[int]:
        return set(filter(None, map(_whole, " ".join(data.getlist(name)).split())))

    settled, ticked, counted = named("settled:"), rows("row"), rows("counted_rows")
    same_rounds = data.get("round_column") == data.get("shown_round_column")
    rounds = {text: _whole(number) for text, number in named("round:").items() if same_rounds}
    return Choices(
        scale=SCALES.get(data.get("scale", "")),
        sheet=sheet,
        columns=data.getlist("column"),
        wording=named("wording:"),
        codes={
            text: _MEANINGS[value]
            for text, value in named("code:").items()
            if value in _MEANINGS and value != settled.get(text)
        },
        round_column=data.get("round_column"),
        rounds={text: number for text, number in rounds.items() if 0 < number <= MAX_ROUND},
        skip_rows=sorted((counted | rows("asked_rows")) - ticked),
        keep_rows=sorted(ticked - counted),
    )


def _whole(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def shared_stem(reading: Reading) -> str:
    stems = {column.stem for column in reading.statements}
    return stems.pop() if len(stems) == 1 else ""


def screen_for(reading: Reading, method: MethodSettings, known: set[str]) -> dict[str, Any]:
    scale, export = reading.scale, reading.export
    results = defaultdict(list)
    figures = summarise_ratings(reading.ratings, scale, method) if scale else {}
    for number, item in sorted(figures):
        results[item].append(row_for(item, figures[number, item]) | {"round": number})
    columns = [
        {
            "candidate": each,
            "key": each.column.key,
            "wording": (wording := reading.wording[each.column.key]),
            "is_new": bool(known) and each.is_statement and name_key(wording) not in known,
            "examples": [text for text, _ in Counter(each.column.answers.values()).most_common(4)],
            "results": results[wording] if each.is_statement else [],
            "round": None if reading.round_column else reading.rounds.get(each.column.key),
            "is_prominent": each.is_statement or each.in_doubt or not each.reason,
        }
        for each in reading.candidates
    ]
    people = {(rating.round, rating.panellist) for rating in reading.ratings}
    return {
        "reading": reading,
        "columns": [column for column in columns if column["is_prominent"]],
        "other_columns": [column for column in columns if not column["is_prominent"]],
        "round_columns": [each.key for each in export.details or export.columns if each.answers],
        "scales": SCALE_CHOICES,
        "scores": scale.scores if scale else range(HIGHEST_SCORE + 1),
        "rule": rule(scale, method) if scale else "",
        "people": len({person for _, person in people}),
        "people_by_round": sorted(Counter(number for number, _ in people).items()),
    } | _rows(reading)


def _rows(reading: Reading) -> dict[str, Any]:
    """A row for each rating is too many to tick."""
    responses = [] if reading.export.is_long else reading.responses
    chosen = {*reading.choices.skip_rows, *reading.choices.keep_rows}
    rated = sorted((e for e in responses if e.reason != NO_RATINGS), key=lambda e: not e.reason)
    shown = rated[:MAX_ROWS_LISTED]
    asked = {each.number for each in shown if each.in_doubt or each.number in chosen}
    rows = [
        {"response": each, "start": [*filter(None, reading.export.rows[each.place].cells)][:5]}
        for each in shown
    ]
    return {
        "flagged_rows": [row for row, each in zip(rows, shown, strict=True) if each.reason],
        "plain_rows": [row for row, each in zip(rows, shown, strict=True) if not each.reason],
        "empty_rows": [each.number for each in responses if each.reason == NO_RATINGS],
        "asked_rows": sorted(asked),
        "counted_rows": [each.number for each in shown if each.counts and each.number not in asked],
    }
