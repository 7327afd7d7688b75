"""The team's pages for a workshop: its overview, the control screen and the projector."""

from collections.abc import Callable, Container
from dataclasses import asdict
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from elicitation.errors import InputError
from elicitation.languages import use_language
from elicitation.models import AgendaItem, Round, Study, Workshop
from elicitation.models.panellist import by_name, named_people
from elicitation.models.round import State
from elicitation.people.panel.links import site_address
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.queries import responses
from elicitation.rounds.stage import stage_of, stages
from elicitation.rounds.workshops import actions, facilitating, planning, timing
from elicitation.rounds.workshops.agenda import (
    agenda_of,
    by_fallback,
    pace_of,
    still_to_do,
    workshop_stage,
)
from elicitation.rounds.workshops.facilitating import LONGEST_NOTES, save_notes
from elicitation.rounds.workshops.screens import pulse, scene, slide_of
from elicitation.rounds.workshops.views.shared_device import shared_path
from elicitation.rounds.workshops.votes import decided


def overview(round_: Round) -> dict[str, Any]:
    """The context of a workshop's own page: how many have voted or finished, and never who."""
    try:
        agenda = agenda_of(round_)
    except InputError as error:
        return {"obstacles": error.problems}
    finished = responses.submitted(round_)
    votes = decided(round_)
    return _plan(round_, agenda, votes) | {
        "decided": len(votes),
        "may_move": round_.state == State.DRAFT,
        "came": round_.attendance.count(),
        "finished": len(finished),
        "unsubmitted": len(responses.started(round_) - finished),
    }


def _plan(round_: Round, agenda: list[AgendaItem], voted: Container[str]) -> dict[str, Any]:
    rest = [t for t in agenda if t.aside == AgendaItem.Aside.NO_TIME and t.key not in voted]
    off = {topic.key for topic in rest}
    planned = [topic for topic in agenda if topic.key not in off]
    stage = workshop_stage(round_)
    return {
        "planned": planned,
        "discussions": [(d, timing.minutes_of_talk(d)) for d in timing.discussions(planned)],
        "rest": by_fallback(rest),
        "rest_count": len(rest),
        "opening_minutes": timing.MINUTES_TO_OPEN,
        "minutes": stage.fixed_minutes + timing.minutes_of_talk(planned),
        "fewest_minutes": planning.fewest_minutes(round_),
        "most_minutes": planning.MOST_MINUTES,
    }


def room_or_404(study: Study, round_id: int) -> Workshop:
    rooms = Workshop.objects.select_related("round").defer("round__snapshot", "round__context")
    return get_object_or_404(rooms, round__study=study, round=round_id)


@team_view(Can.RUN)
@require_POST
def new_workshop(request: TeamRequest, study: Study, stage: str) -> HttpResponse:
    if stage not in stages():
        raise Http404
    return redirect(actions.draft_workshop(study=study, stage=stage, by=request.user))


@team_view(Can.RUN)
@require_POST
def change_agenda(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_, post = get_object_or_404(study.rounds.workshops(), pk=round_id), request.POST
    if "minutes" in post:
        planning.set_minutes(round_=round_, minutes=_number(request, "minutes"), by=request.user)
    else:
        key = post.get("in", post.get("out", ""))
        planning.move_topic(round_=round_, key=key, wanted="in" in post, by=request.user)
    if round_.state == State.DRAFT:
        return redirect(round_.get_absolute_url() + ("" if "minutes" in post else "#agenda"))
    return redirect("workshop_control", study.pk, round_id)


@team_view(Can.RUN)
def control(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    room = room_or_404(study, round_id)
    if request.method == "POST":
        _move(request, room)
        return redirect("workshop_control", study.pk, round_id)
    round_, shown = room.round, scene(room)
    agenda, left = list(round_.agenda.all()), still_to_do(round_)
    group = shown["topics"][0].group if shown["topics"] else ""
    undoable, redoable = actions.last_undoable(round_), actions.last_redoable(round_)
    votes = shown["decided"]
    plan = _plan(round_, agenda, votes)
    context = plan | {
        "agenda": [
            (t, votes.get(t.key) and slide_of(round_, t, votes[t.key])) for t in plan["planned"]
        ],
        "may_move": shown["is_open"] and round_.is_voting,
        "to_come": [topic for topic in left if topic.key not in room.keys],
        "related": [topic for topic in agenda if group and topic.group == group],
        "most_together": timing.MOST_TOGETHER,
        "longest_notes": LONGEST_NOTES,
        "left": len(left),
        "undoable": undoable and actions.described(undoable),
        "redoable": redoable and actions.described(redoable),
        "events": round_.events.reverse()[:8],
    }
    return _screen(request, "control", shown | context)


@team_view(Can.RUN)
def projector(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    room = room_or_404(study, round_id)
    use_language(study.language)
    return _screen(request, "projector", scene(room) | {"left": len(still_to_do(room.round))})


@team_view(Can.RUN)
def team_pulse(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    room = room_or_404(study, round_id)
    written = room.round.agenda.filter(key__in=room.keys).values_list("key", "notes")
    pace = pace_of(room) if room.started_at and room.round.state == State.OPEN else None
    return JsonResponse(pulse(room) | {"notes": dict(written), "pace": pace and asdict(pace)})


@team_view(Can.RUN)
@require_POST
def notes(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = room_or_404(study, round_id).round
    key, text, seen = (request.POST.get(name, "") for name in ("key", "notes", "seen"))
    try:
        whole = save_notes(round_=round_, key=key, notes=text, seen=seen, by=request.user)
    except InputError as error:
        return JsonResponse({"problem": str(error)}, status=400)
    return JsonResponse({"notes": whole})


@team_view(Can.RUN)
def attendance(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = room_or_404(study, round_id).round
    people = stage_of(round_).people(round_) & named_people(study)
    if request.method == "POST":
        person = get_object_or_404(people, pk=_number(request, "person"))
        present = {"present": True, "left": False}.get(request.POST.get("is", ""))
        facilitating.set_attendance(
            round_=round_, panellist=person, present=present, by=request.user
        )
        return redirect(f"{request.path}#person-{person.pk}")
    came = dict(round_.attendance.values_list("panellist", "present"))
    context = {
        "round": round_,
        "people": [(person, came.get(person.pk)) for person in by_name(people)],
        "shared_url": site_address(request) + shared_path(round_),
    }
    return render(request, "elicitation/workshop/attendance.html", context)


def _screen(request: TeamRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    if page := context["stage"].picture_page:
        context["picture_url"] = reverse(page, args=[request.study.pk, context["round"].pk])
    return render(request, f"elicitation/workshop/{name}.html", context)


def _move(request: TeamRequest, room: Workshop) -> None:
    post, version = request.POST, {"version": _number(request, "version")}
    wording = {"term_id": _number(request, "term"), "definition": post.get("definition", "")}
    moves: dict[str, tuple[Callable[..., object], dict[str, Any]]] = {
        "go": (actions.go_to, version | {"keys": post.getlist("key")}),
        "next": (actions.go_on, version),
        "skip": (actions.set_aside, version | {"park": False}),
        "park": (actions.set_aside, version | {"park": True}),
        "vote": (actions.open_vote, version),
        "reveal": (actions.close_vote, version),
        "undo": (actions.undo, version),
        "redo": (actions.redo, version),
        "closing": (actions.open_closing, version),
        "start": (planning.start_clock, version),
        "trim": (planning.trim, version),
        "timer": (facilitating.set_timer, version | {"seconds": _number(request, "seconds")}),
        "picture": (facilitating.show_picture, version | {"shown": not room.shows_picture}),
        "recording": (facilitating.mark_recording, version),
        "clarify": (facilitating.clarify, wording | {"seen": post.get("seen")}),
    }
    if post.get("move") not in moves:
        raise Http404
    action, arguments = moves[str(post["move"])]
    action(round_=room.round, by=request.user, **arguments)


def _number(request: TeamRequest, name: str) -> int:
    """The text as a whole number, or else -1, which matches nothing."""
    text = request.POST.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else -1
