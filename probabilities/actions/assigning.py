"""Filling people's lists. Only questions that they have not met are ever replaced."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from random import Random
from uuid import UUID

from django.db import transaction

from elicitation.models import Assignment, Panellist, Round
from elicitation.models.round import State
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.queries.responses import submitted
from elicitation.rounds.stage import stage_of
from probabilities.actions.lists import ask_to_replan
from probabilities.maths.answers import Answer, Question, latest_of, read_value
from probabilities.maths.waves import SMALLEST_GROUP, Cut, Member, next_cuts
from probabilities.models import Expertise, Place
from probabilities.queries.answers import finished_rounds, latest_answers
from probabilities.queries.items import chosen_in, item_for, key_of, still_applying
from probabilities.queries.planner import Planner, Seat, continued, in_order, opening_questions
from probabilities.queries.progress import Sitting, sittings
from probabilities.stored import Workload
from structure.handover import ChosenStructure, sharing_for


def deal(round_: Round, people: Collection[UUID], planner: Planner) -> None:
    """The planner takes seconds, so a request tops up with the least asked and leaves it to a job.

    No answer bears on what is dealt here.
    """
    table = _Table(
        round_, [s for s in sittings(round_) if s.person in people or not s.is_idle], planner
    )
    starts = {s.id: table.start(s, len(s.order)) for s in table.present}
    dealt = [s for s in table.present if s.person in people and not s.is_on_paper]
    seats = [table.seat(s, starts[s.id], is_dealt=s in dealt) for s in table.present]
    lists = table.evenly([], seats)
    _store(round_, table.chosen, {s.person: continued(starts[s.id], lists[s.id]) for s in dealt})
    if people and Workload.of(round_).planned:
        ask_to_replan(round_)


def replan(round_: Round, planner: Planner) -> None:
    """When a wave is due or the panel has changed. Planning takes no lock."""
    round_.refresh_from_db()
    if round_.state != State.OPEN:
        return
    everyone, budget = sittings(round_), Workload.of(round_).budget
    online = [sitting for sitting in everyone if not sitting.is_on_paper]
    places = {place.panellist_id: place for place in Place.objects.filter(round=round_)}
    members = [_member(sitting, places.get(sitting.panellist), budget) for sitting in online]
    cuts = next_cuts(members, budget)
    expected = _expected(online, cuts)
    table = _Table(round_, [s for s in everyone if s.id in expected or not s.is_idle], planner)
    is_wave = any(cuts[member.id].read > member.read for member in members)
    if not is_wave and {place.basis for place in places.values()} == {table.basis()}:
        return
    # A panel that proves slower than was thought is asked less, so that its minutes hold.
    affordable = sharing_for(round_.study).questions_in(round_.method.minutes_each)
    budget = min(budget, affordable)
    Workload.set_budget(round_, budget)
    lists, basis = table.plan(cuts), table.basis()
    with transaction.atomic():
        lock(round_)
        now = sittings(round_)
        if any(s.person in lists and table.has_passed(s, cuts[s.id]) for s in now):
            ask_to_replan(round_)  # They would keep questions that the rest of their group lose.
        elif round_.state == State.OPEN:
            Workload.set_budget(round_, budget)
            round_.save(update_fields=["context"])
            _store(round_, table.chosen, lists)
            Place.objects.filter(round=round_).delete()
            Place.objects.bulk_create(
                Place(
                    round=round_,
                    panellist_id=sitting.panellist,
                    group=cut.group,
                    read=cut.read,
                    basis=basis,
                )
                for sitting in now
                if (cut := cuts.get(sitting.id))
            )


def _member(sitting: Sitting, place: Place | None, budget: int) -> Member:
    end = max(budget, len(sitting.order))
    done, reached = (end, end) if sitting.submitted else (sitting.done, len(sitting.met))
    read, group = (place.read, place.group) if place else (0, None)
    return Member(sitting.id, done, reached, read, group, sitting.is_idle and bool(sitting.met))


def _expected(online: Sequence[Sitting], cuts: Mapping[str, Cut]) -> set[str]:
    """One or two who come after a lull are planned with those of their group yet to begin."""
    groups = defaultdict(list)
    for sitting in online:
        groups[cuts[sitting.id].group].append(sitting)
    expected: set[str] = set()
    for group in groups.values():
        active = [sitting for sitting in group if not sitting.is_idle]
        if len(active) < SMALLEST_GROUP and not all(sitting.submitted for sitting in active):
            expected |= {sitting.id for sitting in group if not sitting.met}
    return expected


class _Table:
    """A round, and the people whose answers are in or expected."""

    def __init__(self, round_: Round, present: list[Sitting], planner: Planner) -> None:
        self.round, self.present, self.chosen = round_, present, chosen_in(round_)
        self.planner = planner
        self.questions = still_applying(self.chosen, round_.items.all())

    def basis(self) -> str:
        """Changes with anything, other than answers, that calls for a new plan."""
        people = [(s.id, s.outside, s.is_on_paper and s.printed) for s in self.present]
        given = (
            Workload.of(self.round).budget,
            people,
            pool(self.round, self.chosen, self.planner),
        )
        return sha256(repr(given).encode()).hexdigest()

    def plan(self, cuts: Mapping[str, Cut]) -> dict[UUID, list[Question]]:
        """The planner is told nothing of what anyone did beyond their cut. Booklets have none."""
        starts, seats, answers = {}, [], []
        for sitting in self.present:
            cut = cuts.get(sitting.id)
            starts[sitting.id] = start = self.start(sitting, cut.kept if cut else 0)
            read = sitting.order[: cut.read if cut else 0]
            own = self._answers(sitting, read)
            known = {self.questions[key] for key in read if key in self.questions}
            seat = self.seat(sitting, start, is_dealt=bool(cut))
            passed = frozenset(known - {answer.question for answer in own})
            seats.append(replace(seat, held=seat.held - known, passed=passed))
            answers += own
        lists: dict[str, list[Question]] = {}
        if Workload.of(self.round).planned and any(seat.room for seat in seats):
            lists = self.planner.choose(self.round, self.chosen, self._with_earlier(answers), seats)
        # Someone who has answered all there is in earlier rounds is asked again.
        if not Workload.of(self.round).planned or self.round.number > 1:
            lists |= self.evenly(answers, [seat for seat in seats if not lists.get(seat.id)])
        return {
            s.person: continued(starts[s.id], lists.get(s.id, [])[: seat.room])
            for s, seat in zip(self.present, seats, strict=True)
            if s.id in cuts and not s.submitted
        }

    def start(self, sitting: Sitting, kept: int) -> list[Question]:
        """The first questions on their list, or the whole of their booklet."""
        keys = sitting.printed if sitting.is_on_paper else sitting.order
        outside = self._outside(sitting)
        own = [
            question
            for key in keys
            if (question := self.questions.get(key))
            and (key in sitting.said or question.variable not in outside)
        ]
        return own if sitting.is_on_paper else own[:kept]

    def has_passed(self, sitting: Sitting, cut: Cut) -> bool:
        """Whether they have since met a question that was taken to be beyond them."""
        [before] = (each for each in self.present if each.id == sitting.id)
        kept = {key_of(self.chosen, question) for question in self.start(before, cut.kept)}
        return bool(sitting.met - before.met - kept)

    def seat(self, sitting: Sitting, start: Sequence[Question], is_dealt: bool) -> Seat:
        is_open = is_dealt and not sitting.submitted
        room = max(Workload.of(self.round).budget - len(start), 0) if is_open else 0
        return Seat(sitting.id, room, self._outside(sitting), frozenset(start), frozenset())

    def evenly(self, answers: list[Answer], seats: Sequence[Seat]) -> dict[str, list[Question]]:
        shuffled = not self.round.study.is_example
        lists = evenly(pool(self.round, self.chosen, self.planner), answers, seats, shuffled)
        return {who: in_order(self.chosen.structure, own) for who, own in lists.items()}

    def _outside(self, sitting: Sitting) -> frozenset[str]:
        rows = self.chosen.rows.items()
        return frozenset(name for name, row in rows if row.pk in sitting.outside)

    def _answers(self, sitting: Sitting, keys: Sequence[str]) -> list[Answer]:
        structure, number = self.chosen.structure, self.round.number
        return [
            Answer(sitting.id, q, read_value(structure[q.variable], said.value), number)
            for key in keys
            if (said := sitting.said.get(key))
            and said.is_answered
            and (q := self.questions.get(key))
        ]

    def _with_earlier(self, answers: list[Answer]) -> list[Answer]:
        """These answers, with those of finished rounds that they do not replace."""
        ids = {str(sitting.person): sitting.id for sitting in self.present}
        finished = latest_answers(list(finished_rounds(self.round.study)), self.chosen)
        earlier = [replace(a, panellist=ids.get(a.panellist, a.panellist)) for a in finished]
        return sorted(latest_of(earlier + answers), key=lambda a: (a.question, a.panellist))


def pool(round_: Round, chosen: ChosenStructure, planner: Planner) -> list[Question]:
    """What may be dealt without the planner, whose own choices it may since have dropped."""
    if Workload.of(round_).planned:
        return sorted(opening_questions(round_.study, chosen, planner))
    asked = set(still_applying(chosen, round_.items.all()).values())
    return sorted(asked - planner.published(round_.study, chosen))


def declare_expertise(
    *, round_: Round, panellist: Panellist, outside: list[int], access: UUID
) -> None:
    Expertise.objects.update_or_create(
        panellist=panellist, defaults={"outside": outside, "access": access}
    )
    if round_.state == State.OPEN:
        stage_of(round_).assign(round_, [panellist.pseudonym_id])


def evenly(
    questions: Sequence[Question], answers: Sequence[Answer], seats: Sequence[Seat], shuffled: bool
) -> dict[str, list[Question]]:
    """Each takes those that fewest have been given. Shuffling hides who got which from a replay."""
    counts = Counter([*(a.question for a in answers), *(q for seat in seats for q in seat.held)])
    lists, variables = {}, {question.variable for question in questions}
    for seat in seats:
        met = {*seat.held, *seat.passed, *(a.question for a in answers if a.panellist == seat.id)}
        free = [q for q in questions if q not in met and q.variable not in seat.outside]
        if shuffled:
            luck = {name: Random(f"{seat.id} {name}").random() for name in variables}
            free.sort(key=lambda question: luck[question.variable])
        lists[seat.id] = sorted(free, key=counts.__getitem__)[: seat.room]
        counts.update(lists[seat.id])
    return lists


@transaction.atomic
def _store(round_: Round, chosen: ChosenStructure, lists: dict[UUID, list[Question]]) -> None:
    """While the plan was made, people may have submitted, left or ruled out a topic."""
    lock(round_)
    if round_.state not in (State.OPEN, State.CLOSED):
        return
    here = set(Panellist.objects.filter(pseudonym__in=lists).values_list("pseudonym", flat=True))
    here -= submitted(round_)
    declared = Expertise.objects.filter(panellist__pseudonym__in=here)
    for person, outside in declared.values_list("panellist__pseudonym", "outside"):
        lists[person] = [q for q in lists[person] if chosen.rows[q.variable].pk not in outside]
    ids = item_ids(round_, chosen, {question for person in here for question in lists[person]})
    Assignment.objects.filter(item__round=round_, pseudonym__in=here).delete()
    Assignment.objects.bulk_create(
        Assignment(item_id=ids[question], pseudonym_id=person, position=position)
        for person in sorted(here)
        for position, question in enumerate(lists[person])
    )


def item_ids(round_: Round, chosen: ChosenStructure, wanted: set[Question]) -> dict[Question, int]:
    """The round gains an item for any that it lacks."""
    keys = {question: key_of(chosen, question) for question in in_order(chosen.structure, wanted)}
    ids = dict(round_.items.values_list("key", "pk"))
    new = [item_for(chosen, question) for question, key in keys.items() if key not in ids]
    for item in new:
        item.round = round_
    ids |= {item.key: item.pk for item in round_.items.bulk_create(new)}
    return {question: ids[key] for question, key in keys.items()}
