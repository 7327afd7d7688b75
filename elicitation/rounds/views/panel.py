"""A panellist's task list, and the page where they check and submit."""

import math
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Round
from elicitation.models.round import State
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.rounds.actions.answering import (
    count_kept_aside,
    rounds_visible_to,
    sheet_for,
    submit,
)
from elicitation.rounds.pace import seconds_left
from elicitation.rounds.stage import Stage, stage_of


@dataclass(frozen=True)
class Task:
    round: Round
    stage: Stage
    url: str
    started: bool
    submitted: bool
    is_complete: bool
    minutes_left: int


@panel_view()
def tasks(request: PanelRequest, visitor: SignedInPanellist) -> HttpResponse:
    rounds = list(rounds_visible_to(visitor.panellist))
    rounds.sort(key=lambda round_: (stage_of(round_).order, round_.number))
    current = [round_ for round_ in rounds if round_.state == State.OPEN]
    to_answer = [_task(visitor, round_) for round_ in current if not round_.is_voting]
    context = {
        "tasks": to_answer,
        "first_to_do": next((task for task in to_answer if not task.submitted), None),
        "workshops": [round_ for round_ in current if round_.is_voting],
        "earlier": [
            _past(visitor, round_)
            for round_ in rounds
            if round_.state not in (State.OPEN, State.CANCELLED)
        ],
    }
    return render(request, "elicitation/panel/tasks.html", context)


def _past(visitor: SignedInPanellist, round_: Round) -> dict[str, Any]:
    stage = stage_of(round_)
    return {
        "round": round_,
        "stage": stage,
        "is_released": stage.is_released_to(round_, visitor.panellist),
        "feedback_url": stage.url("feedback", round_),
        "has_comments": round_.comments.exclude(text="").exists(),
        "kept_aside": count_kept_aside(visitor.panellist, round_),
    }


def _task(visitor: SignedInPanellist, round_: Round) -> Task:
    stage, sheet = stage_of(round_), sheet_for(visitor, round_)
    minutes = math.ceil(seconds_left(sheet) / 60)
    started = bool(sheet.own or sheet.hidden or sheet.is_partial)
    is_complete = not stage.missing(sheet)
    url = stage.url("answer", round_)
    if is_complete:
        url, minutes = reverse("check", args=[round_.study_id, round_.pk]), 0
    if round_.format.entrance and not sheet.submitted:
        url = reverse(round_.format.entrance, args=[round_.study_id, round_.pk])
    minutes = max(minutes, not is_complete)
    return Task(round_, stage, url, started, sheet.submitted, is_complete, minutes)


@panel_view()
def check(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(rounds_visible_to(visitor.panellist), pk=round_id)
    if round_.state == State.OPEN and round_.is_voting:
        return redirect("workshop", round_.study_id, round_.pk)
    refused = False
    if request.method == "POST":
        try:
            submit(visitor=visitor, round_=round_)
        except InputError:
            refused = True
            round_.refresh_from_db()
        else:
            messages.success(request, _("Thank you. Your answers are submitted."))
            return redirect("tasks", round_.study_id)
    stage, sheet = stage_of(round_), sheet_for(visitor, round_)
    context = {
        "round": round_,
        "stage": stage,
        "sheet": sheet,
        "is_open": round_.state == State.OPEN,
        "missing": stage.missing(sheet),
        "lines": stage.review(sheet),
        "refused": refused,
        "kept_aside": count_kept_aside(visitor.panellist, round_),
    }
    return render(request, "elicitation/panel/check.html", context, status=400 if refused else 200)
