"""Filling people's lists. Only questions that they have not met are ever replaced."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from random import Random
from uuid import UUID

from django.db import transaction

from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.models import Assignment, Panellist, Round
from elicitation.models.round import State
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.queries.responses import submitted
from elicitation.rounds.stage import stage_of
from probabilities.actions.lists import ask_to_replan
from probabilities.maths.answers import Question, RowAnswer, latest_of, read_value
from probabilities.maths.waves import Member, WaveCut, next_cuts
from probabilities.models import Expertise, Place
from probabilities.queries.answers import finished_rounds, latest_answers
from probabilities.queries.items import chosen_in, item_for, key_of, still_applying
from probabilities.queries.planner import Assignee, Planner, continued, in_order, opening_questions
from probabilities.queries.progress import PanellistProgress, progress_in
from probabilities.stored import Workload
from structure.handover import ChosenStructure, sharing_for


def assign_questions(round_: Round, people: Collection[UUID], planner: Planner) -> None:
    """The planner takes seconds, so a request tops up with the least asked and leaves it to a job.

    No answer bears on what is assigned here.
    """
    assigner = _Assigner(
        round_, [s for s in progress_in(round_) if s.person in people or not s.is_idle], planner
    )
    starts = {s.id: assigner.start(s, len(s.order)) for s in assigner.present}
    assigned = [s for s in assigner.present if s.person in people and not s.is_on_paper]
    assignees = [
        assigner.assignee(s, starts[s.id], is_assigned=s in assigned) for s in assigner.present
    ]
    lists = assigner.evenly([], assignees)
    _store(
        round_, assigner.chosen, {s.person: continued(starts[s.id], lists[s.id]) for s in assigned}
    )
    if people and Workload.of(round_).planned:
        ask_to_replan(round_)


def replan(round_: Round, planner: Planner) -> None:
    """When a wave is due or the panel has changed. Planning takes no lock."""
    round_.refresh_from_db()
    if round_.state != State.OPEN:
        return
    everyone, budget = progress_in(round_), Workload.of(round_).budget
    online = [progress for progress in everyone if not progress.is_on_paper]
    places = {place.panellist_id: place for place in Place.objects.filter(round=round_)}
    members = [_member(progress, places.get(progress.panellist), budget) for progress in online]
    cuts = next_cuts(members, budget)
    expected = _expected(online, cuts)
    assigner = _Assigner(
        round_, [s for s in everyone if s.id in expected or not s.is_idle], planner
    )
    is_wave = any(cuts[member.id].read > member.read for member in members)
    if not is_wave and {place.basis for place in places.values()} == {assigner.basis()}:
        return
    # A panel that proves slower than was thought is asked less, so that its minutes hold.
    affordable = sharing_for(round_.study).questions_in(round_.method.minutes_each)
    budget = min(budget, affordable)
    Workload.set_budget(round_, budget)
    lists, basis = assigner.plan(cuts), assigner.basis()
    with transaction.atomic():
        lock(round_)
        now = progress_in(round_)
        if any(s.person in lists and assigner.has_passed(s, cuts[s.id]) for s in now):
            ask_to_replan(round_)  # They would keep questions that the rest of their group lose.
        elif round_.state == State.OPEN:
            Workload.set_budget(round_, budget)
            round_.save(update_fields=["context"])
            _store(round_, assigner.chosen, lists)
            Place.objects.filter(round=round_).delete()
            Place.objects.bulk_create(
                Place(
                    round=round_,
                    panellist_id=progress.panellist,
                    group=cut.group,
                    read=cut.read,
                    basis=basis,
                )
                for progress in now
                if (cut := cuts.get(progress.id))
            )


def _member(progress: PanellistProgress, place: Place | None, budget: int) -> Member:
    end = max(budget, len(progress.order))
    done, reached = (end, end) if progress.submitted else (progress.done, len(progress.met))
    read, group = (place.read, place.group) if place else (0, None)
    has_lapsed = progress.is_idle and bool(progress.met)
    return Member(progress.id, done, reached, read, group, has_lapsed, progress.group)


def _expected(online: Sequence[PanellistProgress], cuts: Mapping[str, WaveCut]) -> set[str]:
    """One or two who come after a lull are planned with those of their group yet to begin."""
    groups = defaultdict(list)
    for progress in online:
        groups[cuts[progress.id].group].append(progress)
    expected: set[str] = set()
    for group in groups.values():
        active = [progress for progress in group if not progress.is_idle]
        if len(active) < SMALLEST_GROUP and not all(progress.submitted for progress in active):
            expected |= {progress.id for progress in group if not progress.met}
    return expected


class _Assigner:
    """A round, and the people whose answers are in or expected."""

    def __init__(self, round_: Round, present: list[PanellistProgress], planner: Planner) -> None:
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

    def plan(self, cuts: Mapping[str, WaveCut]) -> dict[UUID, list[Question]]:
        """The planner is told nothing of what anyone did beyond their cut. Booklets have none."""
        starts, assignees, answers = {}, [], []
        for progress in self.present:
            cut = cuts.get(progress.id)
            starts[progress.id] = start = self.start(progress, cut.kept if cut else 0)
            read = progress.order[: cut.read if cut else 0]
            own = self._answers(progress, read)
            known = {self.questions[key] for key in read if key in self.questions}
            assignee = self.assignee(progress, start, is_assigned=bool(cut))
            passed = frozenset(known - {answer.question for answer in own})
            assignees.append(replace(assignee, held=assignee.held - known, passed=passed))
            answers += own
        lists: dict[str, list[Question]] = {}
        if Workload.of(self.round).planned and any(assignee.room for assignee in assignees):
            lists = self.planner.choose(
                self.round, self.chosen, self._with_earlier(answers), assignees
            )
        # Someone who has answered all there is in earlier rounds is asked again.
        if not Workload.of(self.round).planned or self.round.number > 1:
            lists |= self.evenly(answers, [one for one in assignees if not lists.get(one.id)])
        return {
            s.person: continued(starts[s.id], lists.get(s.id, [])[: assignee.room])
            for s, assignee in zip(self.present, assignees, strict=True)
            if s.id in cuts and not s.submitted
        }

    def start(self, progress: PanellistProgress, kept: int) -> list[Question]:
        """The first questions on their list, or the whole of their booklet."""
        keys = progress.printed if progress.is_on_paper else progress.order
        outside = self._outside(progress)
        own = [
            question
            for key in keys
            if (question := self.questions.get(key))
            and (key in progress.responses or question.variable not in outside)
        ]
        return own if progress.is_on_paper else own[:kept]

    def has_passed(self, progress: PanellistProgress, cut: WaveCut) -> bool:
        """Whether they have since met a question that was taken to be beyond them."""
        [before] = (each for each in self.present if each.id == progress.id)
        kept = {key_of(self.chosen, question) for question in self.start(before, cut.kept)}
        return bool(progress.met - before.met - kept)

    def assignee(
        self, progress: PanellistProgress, start: Sequence[Question], is_assigned: bool
    ) -> Assignee:
        is_open = is_assigned and not progress.submitted
        room = max(Workload.of(self.round).budget - len(start), 0) if is_open else 0
        outside = self._outside(progress)
        return Assignee(progress.id, room, outside, frozenset(start), frozenset(), progress.group)

    def evenly(
        self, answers: list[RowAnswer], assignees: Sequence[Assignee]
    ) -> dict[str, list[Question]]:
        shuffled = not self.round.study.is_example
        lists = assign_evenly(
            pool(self.round, self.chosen, self.planner), answers, assignees, shuffled
        )
        return {who: in_order(self.chosen.structure, own) for who, own in lists.items()}

    def _outside(self, progress: PanellistProgress) -> frozenset[str]:
        rows = self.chosen.rows.items()
        return frozenset(name for name, row in rows if row.pk in progress.outside)

    def _answers(self, progress: PanellistProgress, keys: Sequence[str]) -> list[RowAnswer]:
        structure, number = self.chosen.structure, self.round.number
        return [
            RowAnswer(progress.id, q, read_value(structure[q.variable], response.value), number)
            for key in keys
            if (response := progress.responses.get(key))
            and response.is_answered
            and (q := self.questions.get(key))
        ]

    def _with_earlier(self, answers: list[RowAnswer]) -> list[RowAnswer]:
        """These answers, with those of finished rounds that they do not replace."""
        ids = {str(progress.person): progress.id for progress in self.present}
        finished = latest_answers(list(finished_rounds(self.round.study)), self.chosen)
        earlier = [replace(a, panellist=ids.get(a.panellist, a.panellist)) for a in finished]
        return sorted(latest_of(earlier + answers), key=lambda a: (a.question, a.panellist))


def pool(round_: Round, chosen: ChosenStructure, planner: Planner) -> list[Question]:
    """What may be assigned without the planner, whose own choices it may since have dropped."""
    if Workload.of(round_).planned:
        return sorted(opening_questions(round_.study, chosen, planner))
    asked = set(still_applying(chosen, round_.items.all()).values())
    kept = planner.kept(round_.study, chosen)
    return sorted(
        q for q in asked - planner.published(round_.study, chosen) if q.variable not in kept
    )


def declare_expertise(
    *, round_: Round, panellist: Panellist, outside: list[int], access: UUID
) -> None:
    Expertise.objects.update_or_create(
        panellist=panellist, defaults={"outside": outside, "access": access}
    )
    if round_.state == State.OPEN:
        stage_of(round_).assign(round_, [panellist.pseudonym_id])


def assign_evenly(
    questions: Sequence[Question],
    answers: Sequence[RowAnswer],
    assignees: Sequence[Assignee],
    shuffled: bool,
) -> dict[str, list[Question]]:
    """Each takes those that fewest have been given, and of those the fewest in their own group.

    Shuffling hides who got which from a replay.
    """
    groups = {one.id: one.group for one in assignees}
    asked = [(groups.get(answer.panellist), answer.question) for answer in answers]
    asked += [(one.group, question) for one in assignees for question in one.held]
    counts, in_group = Counter(question for _group, question in asked), Counter(asked)
    lists, variables = {}, {question.variable for question in questions}
    for assignee in assignees:
        met = {
            *assignee.held,
            *assignee.passed,
            *(a.question for a in answers if a.panellist == assignee.id),
        }
        free = [q for q in questions if q not in met and q.variable not in assignee.outside]
        if shuffled:
            luck = {name: Random(f"{assignee.id} {name}").random() for name in variables}
            free.sort(key=lambda question: luck[question.variable])
        free.sort(key=lambda question: (counts[question], in_group[assignee.group, question]))
        lists[assignee.id] = free[: assignee.room]
        in_group.update((assignee.group, question) for question in lists[assignee.id])
        counts.update(lists[assignee.id])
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
    new = [item_for(chosen, q, round_.study.language) for q, key in keys.items() if key not in ids]
    for item in new:
        item.round = round_
    ids |= {item.key: item.pk for item in round_.items.bulk_create(new)}
    return {question: ids[key] for question, key in keys.items()}
