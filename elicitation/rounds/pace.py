"""How long answers really take."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from django.db.models import Min

from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.models import Answer, Item, Study
from elicitation.rounds.queries.responses import on_time
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import stage_of

BREAK_SECONDS = 180  # A longer gap between answers is taken to be a break.
PRIOR_SECONDS = 120  # The weight of the usual pace, as seconds of observed answering.
QUICKEST_SECONDS = 2  # A shorter gap was a save of many answers at once, or a simulation.
ENOUGH_TIMED = 30


def working_seconds(times: Sequence[datetime]) -> float:
    gaps = ((later - sooner).total_seconds() for sooner, later in pairwise(sorted(times)))
    return sum(gap for gap in gaps if gap <= BREAK_SECONDS)


def seconds_left(sheet: AnswerSheet) -> float:
    """The stage's estimate, scaled by how this person's pace so far compares with it."""
    stage = stage_of(sheet.round)
    done: list[Item] = [item for item in sheet.items if item.key in sheet.own]
    theirs = on_time(sheet.round).filter(
        pseudonym=sheet.person,
        access__in={own.access for own in sheet.own.values()},
    )
    spent = working_seconds(list(theirs.values_list("given_at", flat=True)))
    # The first answer starts the clock, so its own time is not in `spent`.
    slowness = (spent + PRIOR_SECONDS) / (stage.seconds_for(done[1:]) + PRIOR_SECONDS)
    return stage.seconds_left(sheet) * slowness


def pooled_seconds(study: Study, stage: str) -> float | None:
    """The working time for an answer, over the whole panel. None until there is evidence."""
    answers = Answer.objects.filter(ballot__round__study=study, ballot__round__stage=stage)
    firsts = answers.values("pseudonym", "ballot", "key").annotate(at=Min("given_at"))
    times = defaultdict(list)
    for first in firsts.order_by("at"):
        times[first["pseudonym"]].append(first["at"])
    timed = [
        (person, gap)
        for person, own in times.items()
        for sooner, later in pairwise(own)
        if QUICKEST_SECONDS <= (gap := (later - sooner).total_seconds()) <= BREAK_SECONDS
    ]
    if len(timed) < ENOUGH_TIMED or len(dict(timed)) < SMALLEST_GROUP:
        return None
    return sum(gap for _, gap in timed) / len(timed)
