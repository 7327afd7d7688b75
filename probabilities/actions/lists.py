"""One person's list: what they have met already, then what the planner has for them."""

import math
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from elicitation.jobs import enqueue
from elicitation.models import Answer, Assignment, Item, Job, Panellist, Round
from elicitation.rounds.queries.responses import current, on_time, submitted
from probabilities.models import Expertise, Seen
from probabilities.stored import QuestionPayload, Workload

REPLAN = "replan_round"
REPLAN_EVERY = timedelta(minutes=1)


def list_for(round_: Round, person: UUID) -> list[Item]:
    """A page that was offline may have kept to an older list. Its answers use up the budget."""
    # Flat queries: PostgreSQL plans correlated ones badly until it has statistics on a new round.
    seen = dict(Seen.objects.filter(panellist__pseudonym=person).values_list("item", "pk"))
    assigned = dict(Assignment.objects.filter(pseudonym=person).values_list("item", "position"))
    touched = set(on_time(round_).filter(pseudonym=person).values_list("key", flat=True))
    items = sorted(
        (i for i in round_.items.all() if i.pk in seen or i.pk in assigned or i.key in touched),
        key=lambda item: (seen.get(item.pk, math.inf), assigned.get(item.pk, -1), item.pk),
    )
    # A budget that is cut mid-round reaches a list only when its group is next planned.
    length = max(Workload.of(round_).budget, sum(item.pk in assigned for item in items))
    items = _within_expertise(round_, person, items)
    untouched = [item for item in items if item.key not in touched]
    room = max(length - (len(items) - len(untouched)), 0)
    beyond = set(untouched[room:])
    return [item for item in items if item not in beyond]


def _within_expertise(round_: Round, person: UUID, items: list[Item]) -> list[Item]:
    """Of a topic that they have ruled out, only what they had already answered stays."""
    declared = Expertise.objects.filter(panellist__pseudonym=person)
    if not (outside := declared.values_list("outside", flat=True).first()):
        return items
    own = current(on_time(round_).filter(pseudonym=person))
    settled = {response.key for response in own if response.status != Answer.Status.BLANK}
    return [i for i in items if QuestionPayload.of(i).variable not in outside or i.key in settled]


@transaction.atomic
def mark_seen(*, round_: Round, panellist: Panellist, keys: Sequence[str]) -> None:
    """Someone at work is also the sign that a wave may be due."""
    if panellist.pseudonym_id in submitted(round_):
        return
    items = {item.key: item for item in round_.items.filter(key__in=keys)}
    rows = [Seen(panellist=panellist, item=items[key]) for key in keys if key in items]
    round_.study.lock()
    Seen.objects.bulk_create(rows, ignore_conflicts=True)
    jobs = round_.study.jobs.filter(kind=REPLAN)
    lately = Q(created_at__gt=timezone.now() - REPLAN_EVERY) | Q(state=Job.State.RUNNING)
    if not jobs.filter(lately).exists():
        ask_to_replan(round_)


def ask_to_replan(round_: Round) -> None:
    enqueue(round_.study, REPLAN, queue=Job.Queue.HEAVY, round_id=round_.pk)
