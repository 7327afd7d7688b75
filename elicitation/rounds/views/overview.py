"""A study at a glance, and one part's progress."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.registry import parts, plugins
from elicitation.rounds.navigation import (
    PROGRESS,
    Place,
    has_results,
    rounds_of,
    stage_numbers,
    tabs_in,
)
from elicitation.rounds.stage import Stage
from elicitation.rounds.standing import next_among, standing_of, standings, turnout


@team_view(Can.VIEW)
def overview(request: TeamRequest, study: Study) -> HttpResponse:
    place = Place.of(request)
    rounds, links = place.once(rounds_of), {link.key: link for link in place.sections}
    found = standings(study, rounds)
    pending = next_among(found)
    linked = [(each, links.get(each.part.key)) for each in found]
    turnouts = (turnout(round_) for each in found for round_ in each.rounds)
    context = {
        "needed": [pair for pair in linked if not pair[0].part.optional],
        "further": [pair for pair in linked if pair[0].part.optional],
        "next_part": pending and pending.part,
        "next_step": pending and pending.status.step,
        "next_title": pending and pending.title,
        "turnouts": [each for each in turnouts if each.asked],
        "drawing": "".join(each.drawing(study) for each in plugins()),
        "shortcuts": place.shortcuts,
        "links": links,
        "expires": study.expires_soon,
        "erased_at": study.erased_at,
    }
    return render(request, "elicitation/study.html", context)


@team_view(Can.VIEW)
def progress(request: TeamRequest, study: Study, stage: str) -> HttpResponse:
    if not any(tab.page == PROGRESS for tab in tabs_in(stage)):
        raise Http404
    part = next(each for each in parts() if each.key == stage)
    standing = standing_of(part, study, Place.of(request).once(rounds_of))
    rows = [
        (
            turnout(round_),
            isinstance(part, Stage) and has_results(round_) and part.url("results", round_),
        )
        for round_ in standing.rounds
    ]
    context = {
        "standing": standing,
        "number": stage_numbers().get(stage),
        "has_rounds": isinstance(part, Stage),
        "rows": rows,
    }
    return render(request, "elicitation/progress.html", context)
