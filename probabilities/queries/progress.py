"""Where each panellist has got to in a round. None of it reaches the team."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from elicitation.maths.groups import NO_GROUP, only_shown
from elicitation.models import Assignment, Panellist, Round
from elicitation.rounds.queries.responses import Response, current, on_time, submitted
from elicitation.rounds.stage import stage_of
from probabilities.models import Expertise, Printed, Seen

IDLE = timedelta(days=3)


@dataclass
class PanellistProgress:
    id: str
    person: UUID
    panellist: int
    submitted: bool
    active_at: datetime
    outside: list[int]
    group: str  # Blank for a group so small that its questions would point at its people.
    is_online: bool = False
    seen: list[str] = field(default_factory=list)  # Keys, in the order met.
    assigned: list[str] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    responses: dict[str, Response] = field(default_factory=dict)

    @property
    def is_idle(self) -> bool:
        return not self.submitted and timezone.now() - self.active_at > IDLE

    @property
    def is_on_paper(self) -> bool:
        return bool(self.printed) and not self.is_online

    @property
    def met(self) -> set[str]:
        return {*self.seen, *self.responses}

    @property
    def order(self) -> list[str]:
        """Their list: what they have met, and then the rest."""
        answered = [key for key in self.assigned if key in self.responses]
        rest = [] if self.submitted else self.assigned
        return list(dict.fromkeys([*self.seen, *answered, *self.responses, *rest]))

    @property
    def done(self) -> int:
        """How far down it they have answered. One left blank on the way was skipped."""
        return max((i for i, key in enumerate(self.order, 1) if key in self.responses), default=0)


def progress_in(round_: Round) -> list[PanellistProgress]:
    """Of those who have submitted or not left. Lists made as each joined would show their order."""
    finished, people = submitted(round_), stage_of(round_).people(round_)
    declared = Expertise.objects.filter(panellist__in=people)
    outside = defaultdict(list, declared.values_list("panellist", "outside"))
    groups = only_shown({person.pk: person.group for person in people})
    found = {
        person.pseudonym_id: PanellistProgress(
            _id(round_, person),
            person.pseudonym_id,
            person.pk,
            person.pseudonym_id in finished,
            max(filter(None, (round_.opened_at, person.joined_at))),
            outside[person.pk],
            groups.get(person.pk, NO_GROUP),
        )
        for person in people
    }
    seen = Seen.objects.filter(item__round=round_, panellist__pseudonym__in=found).order_by("pk")
    fields = ("panellist__pseudonym", "item__key", "item__payload__variable", "at")
    for person, key, variable, at in seen.values_list(*fields):
        found[person].is_online = True
        if variable not in found[person].outside:  # Such a question makes room for another.
            found[person].seen.append(key)
        found[person].active_at = max(found[person].active_at, at)
    assigned = Assignment.objects.filter(item__round=round_, pseudonym__in=found)
    for person, key in assigned.values_list("pseudonym", "item__key"):
        found[person].assigned.append(key)
    printed = Printed.objects.filter(item__round=round_, panellist__pseudonym__in=found)
    for person, key in printed.values_list("panellist__pseudonym", "item__key"):
        found[person].printed.append(key)
    for response in current(on_time(round_).filter(pseudonym__in=found)):
        progress = found[response.person]
        progress.responses[response.key] = response
        progress.active_at = max(progress.active_at, response.given_at)
    return sorted(found.values(), key=lambda progress: progress.id)


def _id(round_: Round, person: Panellist) -> str:
    """In the pseudonyms' order, the team cannot replay the plan. The example must not vary."""
    return f"{person.pk:09}" if round_.study.is_example else str(person.pseudonym_id)
