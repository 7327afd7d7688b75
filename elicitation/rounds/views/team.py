"""The team's page for a round, its buttons, and its preview."""

import inspect
import math
import uuid
from datetime import datetime, time
from typing import Any

from django import forms
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import resolve
from django.utils import timezone
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.forms import MergesEdits
from elicitation.models import Panellist, Pseudonym, Round, Study
from elicitation.models.panellist import by_name
from elicitation.models.round import State
from elicitation.people.mail.outbox import obstacle
from elicitation.people.panel.access import SignedInPanellist
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.mail.reminders import unfinished
from elicitation.rounds.queries import responses
from elicitation.rounds.stage import stage_of, stages
from elicitation.rounds.workshops.views.team import overview


@team_view(Can.VIEW)
@transaction.atomic
def preview(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    """The real page, shown to a made-up newcomer in a transaction that is then undone."""
    round_ = get_object_or_404(study.rounds, pk=round_id)
    stage, page = stage_of(round_), request.GET.get("page", "answer")
    if page not in stage.preview_pages or request.method != "GET":
        raise Http404
    visitor = _newcomer(study, stage.roles[0])
    if round_.state == State.DRAFT:
        lifecycle.open_round(round_=round_, by=request.user)
    else:
        Round.objects.filter(stage=round_.stage, study=study).exclude(pk=round_.pk).filter(
            state__in=[State.DRAFT, State.OPEN, State.CLOSED]
        ).update(state=State.CANCELLED)
        Round.objects.filter(pk=round_.pk).update(state=State.OPEN)
        stage.assign(round_, [visitor.panellist.pseudonym_id])
    request.visitor, request.previewed = visitor, round_  # type: ignore[attr-defined]
    view = inspect.unwrap(resolve(stage.url(page, round_)).func)
    response = view(request, visitor, round_id=round_.pk)
    transaction.set_rollback(True)
    return response


def _newcomer(study: Study, role: str) -> SignedInPanellist:
    pseudonym = Pseudonym.objects.create(study=study)
    panellist = Panellist.objects.create(
        study=study, role=role, pseudonym=pseudonym, joined_at=timezone.now()
    )
    return SignedInPanellist(panellist, uuid.uuid4(), frozenset(), is_preview=True)


MOVES = {
    "open": lifecycle.open_round,
    "cancel": lifecycle.cancel_round,
    "release": lifecycle.release_round,
    "discard": lifecycle.discard_draft,
}


@team_view(Can.RUN)
@require_POST
def new_round(request: TeamRequest, study: Study, stage: str) -> HttpResponse:
    if stage not in stages():
        raise Http404
    return redirect(lifecycle.draft_round(study=study, stage=stage, by=request.user))


@team_view(Can.VIEW)
def round_page(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    if round_.state == State.FINAL and round_.snapshot is None:
        jobs = study.jobs.filter(kind="summarise_round", arguments__round_id=round_.pk)
        return redirect(jobs.latest("pk"))
    stage = stage_of(round_)
    context = {"round": round_, "stage": stage, "results_url": stage.url("results", round_)}
    if round_.is_workshop:
        return render(request, "elicitation/workshop/round.html", context | overview(round_))
    details = _draft(round_) if round_.state == State.DRAFT else _turnout(round_)
    return render(request, "elicitation/round.html", context | details)


def _draft(round_: Round) -> dict[str, Any]:
    stage = stage_of(round_)
    try:
        plan = stage.plan(round_.study)
    except InputError as error:
        return {"obstacles": error.problems}
    seconds = plan.seconds_each or stage.seconds_for(plan.items)
    minutes = math.ceil((plan.warm_up_seconds + seconds) / 60)
    is_later = stage.finished_rounds(round_.study).exists()
    return {
        "plan": plan,
        "is_later": is_later,
        "minutes": minutes,
        "asked": stage.people(round_).count(),
    }


def _turnout(round_: Round) -> dict[str, Any]:
    """Who has finished, and never what any one of them has answered."""
    finished, started = responses.submitted(round_), responses.started(round_)
    people = [
        {
            "name": person.name,
            "joined": person.joined_at is not None,
            "started": person.pseudonym_id in started,
            "finished": person.pseudonym_id in finished,
        }
        for person in by_name(stage_of(round_).people(round_))
    ]
    unsubmitted = responses.on_time(round_).filter(pseudonym__in=started - finished)
    return {
        "people": people,
        "can_remind": not obstacle() and unfinished(round_).exists(),
        "asked": round_.panel_size or max(len(people), len(finished)),
        "coverage": stage_of(round_).coverage(round_),
        "finished": len(finished),
        "unsubmitted": len(started - finished),
        "unsubmitted_answers": sum(r.is_settled for r in responses.current(unsubmitted)),
    }


@team_view(Can.RUN, locks=True)
@require_POST
def move_round(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    move = request.POST.get("move", "")
    count = "count_unsubmitted" in request.POST
    if move in ("open", "deadline") and "deadline" in request.POST:
        lifecycle.set_deadline(round_=round_, deadline=_deadline(request, round_), by=request.user)
    if move == "deadline":
        return redirect(round_)
    if move == "close":
        lifecycle.close_round(round_=round_, by=request.user, count_unsubmitted=count)
        return redirect(round_)
    if move == "finalise":
        job = lifecycle.finalise_round(round_=round_, by=request.user, count_unsubmitted=count)
        return redirect(job)
    if move not in MOVES:
        raise Http404
    MOVES[move](round_=round_, by=request.user)
    if move == "open" and round_.is_workshop:
        return redirect("workshop_control", study.pk, round_id)
    return redirect(study)


class DeadlineForm(MergesEdits, forms.Form):
    deadline = forms.DateField(
        required=False,
        error_messages={
            "invalid": gettext_lazy("The deadline must be a date, such as 2030-01-31.")
        },
    )


def _deadline(request: TeamRequest, round_: Round) -> datetime | None:
    """The end of the chosen day, in the site's time zone."""
    stored = round_.deadline and timezone.localdate(round_.deadline)
    form = DeadlineForm(request.POST, initial={"deadline": stored})
    if not form.is_valid():
        raise InputError(*map(str, form.errors["deadline"]))
    day = form.cleaned_data["deadline"]
    return day and timezone.make_aware(datetime.combine(day, time(23, 59, 59)))
