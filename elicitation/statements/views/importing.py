"""Choosing a file of ratings, confirming how to read it, importing it, and undoing that."""

import base64
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.maths.names import name_key
from elicitation.maths.settings import MethodSettings
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.statements.actions import (
    import_survey,
    rounds_imported_with,
    undo_import,
    wording_for,
)
from elicitation.statements.files.cells import BLANK, UNSURE, Meaning
from elicitation.statements.files.choices import MAX_ROUND, Choices, scale_set_in
from elicitation.statements.files.surveys import NO_RATINGS, SurveyReading, propose
from elicitation.statements.forms import (
    SCALE_CHOICES,
    SCALES,
    RatingsUploadForm,
    WordingForm,
    sealed,
    unsealed,
)
from elicitation.statements.maths import HIGHEST_SCORE, RAND, summarise_ratings
from elicitation.statements.models import StatementList
from elicitation.statements.queries import STAGE, listed, row_for
from elicitation.statements.wording import rule

MAX_ROWS_LISTED = 1000
_MEANINGS: dict[str, Meaning] = {
    **{str(n): n for n in range(HIGHEST_SCORE + 1)},
    UNSURE: UNSURE,
    BLANK: BLANK,
}


def choices_posted(data: QueryDict) -> Choices:
    """Only what the screen queried or the user changed is kept as a choice.

    The rest is proposed afresh, so that the meaning of "Agree" follows a change of scale.
    """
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


def shared_stem(reading: SurveyReading) -> str:
    stems = {column.stem for column in reading.statements}
    return stems.pop() if len(stems) == 1 else ""


def screen_for(reading: SurveyReading, method: MethodSettings, known: set[str]) -> dict[str, Any]:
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


def _rows(reading: SurveyReading) -> dict[str, Any]:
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


@team_view(Can.EDIT)
def import_ratings(request: TeamRequest, study: Study) -> HttpResponse:
    if "upload" in request.POST:
        return _confirm(request, study, unsealed(request.POST["upload"]))
    form = RatingsUploadForm(study, posted(request), request.FILES or None)
    if form.is_valid():
        with problems_shown_on(form):
            return _confirm(request, study, form.upload())
    return render(request, "statements/import.html", {"form": form})


def _confirm(request: TeamRequest, study: Study, upload: dict[str, str]) -> HttpResponse:
    into = get_object_or_404(study.statement_lists, pk=upload["into"]) if upload["into"] else None
    known = {name_key(each.text) for each in listed(study).filter(statement_list=into)}
    choices = choices_posted(request.POST)
    scale = into.scale if into else choices.scale or scale_set_in(study.method)
    reading, stem = _read(upload, replace(choices, scale=scale), known)
    initial = {"title": PurePath(upload["name"]).stem} | wording_for(
        reading.scale or RAND, reading.labels
    )
    if stem:
        initial["question"] = stem[:300]
    # What the researcher has not retyped follows the scale and the labels.
    typed = {
        name: request.POST[name]
        for name in initial
        if name in request.POST and request.POST[name] != request.POST.get(f"proposed:{name}")
    }
    form, problems = WordingForm(initial | typed), []
    if "import" in request.POST and (into or form.is_valid()):
        problems = [question.text for question in reading.questions]
        if not problems:
            try:
                survey = reading.survey()
                target = into or StatementList(study=study, **form.list_fields(survey.scale))
                round_ = import_survey(survey=survey, statement_list=target, by=request.user)
                return redirect("statements:results", study.pk, round_.pk)
            except InputError as error:
                problems = list(error.problems)
    context = {"form": form, "proposed": initial, "into": into, "problems": problems}
    context |= screen_for(reading, study.method, known) | {"upload": sealed(upload)}
    return render(request, "statements/import_preview.html", context)


def _read(upload: dict[str, str], choices: Choices, known: set[str]) -> tuple[SurveyReading, str]:
    """Also gives the question of a grid that holds every statement, which a list asks once."""
    file = upload["name"], base64.b64decode(upload["content"])
    reading = propose(file, choices)
    stem = shared_stem(reading)
    short = {
        each.column.key: each.column.part
        for each in reading.candidates
        if (name_key(each.column.part) in known if known else stem and each.column.stem == stem)
    }
    if short.keys() - choices.wording.keys():
        reading = propose(file, replace(choices, wording={**short, **choices.wording}))
    return reading, stem


@team_view(Can.EDIT, locks=True)
def undo(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, stage=STAGE, pk=round_id)
    if request.method != "POST":
        context = {"round": round_, "rounds": rounds_imported_with(round_)}
        return render(request, "statements/undo_import.html", context)
    undo_import(round_=round_, by=request.user)
    messages.success(request, _("The import is undone."))
    return redirect("statements:lists", study.pk)
