"""Choosing a file of ratings, confirming how to read it, importing it, and undoing that."""

import base64
from dataclasses import replace
from pathlib import PurePath

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.forms import posted, problems_shown_on
from elicitation.maths.names import name_key
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.statements.actions.importing import (
    import_survey,
    rounds_imported_with,
    undo_import,
    wording_for,
)
from elicitation.statements.files.choices import Choices, scale_set_in
from elicitation.statements.files.surveys import Reading, propose
from elicitation.statements.forms import UploadForm, WordingForm, sealed, unsealed
from elicitation.statements.maths.consensus import RAND
from elicitation.statements.models import StatementList
from elicitation.statements.queries.items import STAGE, listed
from elicitation.statements.views.confirming import choices_posted, screen_for, shared_stem


@team_view(Can.EDIT)
def import_ratings(request: TeamRequest, study: Study) -> HttpResponse:
    if "upload" in request.POST:
        return _confirm(request, study, unsealed(request.POST["upload"]))
    form = UploadForm(study, posted(request), request.FILES or None)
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


def _read(upload: dict[str, str], choices: Choices, known: set[str]) -> tuple[Reading, str]:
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
