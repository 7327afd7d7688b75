"""Filling people's lists. Only questions that they have not met are ever replaced."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from uuid import UUID

from django.db import transaction

from elicitation.models import Assignment, Panellist, Round
from elicitation.models.round import State
from elicitation.rounds.lifecycle import lock
from elicitation.rounds.responses import submitted
from probabilities.handover import finished_rounds, latest_answers
from probabilities.items import chosen_in, item_for, key_of, still_applying
from probabilities.maths.answers import Answer, Question
from probabilities.maths.questions import core_questions
from probabilities.maths.values import read_value
from probabilities.models import Expertise
from probabilities.sharing.lists import ask_to_replan
from probabilities.sharing.planner import Seat, planner
from probabilities.sharing.sittings import Sitting, sittings
from structure.handover import ChosenStructure
from structure.sharing import sharing_for


def deal(round_: Round, people: Collection[UUID]) -> None:
    """The planner takes seconds, so a request deals the least asked and leaves it to a job."""
    _fill(round_, people, planned=False)
    if people and round_.context["planned"]:
        ask_to_replan(round_)


def _fill(round_: Round, people: Collection[UUID], planned: bool) -> None:
    """Fresh lists for these people, around what everyone else holds. Planning takes no lock."""
    chosen = chosen_in(round_)
    questions = still_applying(chosen, round_.items.all())
    present = [s for s in sittings(round_) if s.person in people or not s.is_idle]
    people = {s.person for s in present if s.person in people and not s.is_on_paper}
    seats = [_seat(round_, chosen, questions, s, s.person in people) for s in present]
    if not any(seat.room for seat in seats):
        return
    answers = _answers(chosen, questions, present)
    lists: dict[str, list[Question]] = {}
    if planned:
        lists = planner().choose(round_, chosen, _earlier(round_, chosen, present, answers), seats)
    # Someone who has answered all there is in earlier rounds is asked again.
    if not planned or round_.number > 1:
        asked = set(questions.values()) - planner().published(round_.study, chosen)
        spare = [s for s in seats if not lists.get(s.id)]
        lists |= evenly(sorted(asked), answers, spare, shuffled=not round_.study.is_example)
    _store(round_, chosen, {s.person: lists.get(s.id, []) for s in present if s.person in people})


def replan(round_: Round) -> None:
    """A panel that proves slower than was thought is asked less, so that its minutes hold."""
    with transaction.atomic():
        lock(round_)
        if round_.state != State.OPEN:
            return
        affordable = sharing_for(round_.study).questions_in(round_.method.minutes_each)
        round_.context["budget"] = min(round_.context["budget"], affordable)
        round_.save(update_fields=["context"])
    at_work = {s.person for s in sittings(round_) if not (s.submitted or s.is_idle)}
    _fill(round_, at_work, round_.context["planned"])


def declare_expertise(
    *, round_: Round, panellist: Panellist, outside: list[int], access: UUID
) -> None:
    Expertise.objects.update_or_create(
        panellist=panellist, defaults={"outside": outside, "access": access}
    )
    if round_.state == State.OPEN:
        deal(round_, [panellist.pseudonym_id])


def _seat(
    round_: Round,
    chosen: ChosenStructure,
    questions: Mapping[str, Question],
    sitting: Sitting,
    afresh: bool,
) -> Seat:
    room = 0 if sitting.submitted else max(round_.context["budget"] - len(sitting.met), 0)
    own = sitting.printed if sitting.is_on_paper else sitting.assigned
    unseen = [] if afresh else [key for key in own if key not in sitting.met]
    held = {*sitting.waiting, *unseen[:room]}
    answered = {key for key, response in sitting.said.items() if response.is_answered}
    return Seat(
        sitting.id,
        room if afresh else 0,
        frozenset(name for name, row in chosen.rows.items() if row.pk in sitting.outside),
        frozenset(questions[key] for key in held if key in questions),
        frozenset(questions[key] for key in sitting.met - held - answered if key in questions),
    )


def _answers(
    chosen: ChosenStructure, questions: Mapping[str, Question], present: Sequence[Sitting]
) -> list[Answer]:
    return [
        Answer(sitting.id, question, read_value(chosen.structure[question.variable], said.value))
        for sitting in present
        for key, said in sitting.said.items()
        if said.is_answered and (question := questions.get(key))
    ]


def _earlier(
    round_: Round, chosen: ChosenStructure, present: Sequence[Sitting], answers: list[Answer]
) -> list[Answer]:
    """These answers, with those of finished rounds that they do not replace."""
    ids = {str(sitting.person): sitting.id for sitting in present}
    latest = {}
    for answer in latest_answers(list(finished_rounds(round_.study)), chosen):
        who = ids.get(answer.panellist, answer.panellist)
        latest[answer.question, who] = replace(answer, panellist=who)
    latest |= {(answer.question, answer.panellist): answer for answer in answers}
    return [latest[key] for key in sorted(latest)]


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
    places = {question: place for place, question in enumerate(ids)}
    Assignment.objects.filter(item__round=round_, pseudonym__in=here).delete()
    Assignment.objects.bulk_create(
        Assignment(item_id=ids[question], pseudonym_id=person, position=position)
        for person in sorted(here)
        for position, question in enumerate(sorted(lists[person], key=places.__getitem__))
    )


def item_ids(round_: Round, chosen: ChosenStructure, wanted: set[Question]) -> dict[Question, int]:
    """In the order in which they are asked. The round gains an item for any that it lacks."""
    core = {question: i for i, question in enumerate(core_questions(chosen.structure))}
    variables = {question.variable: i for question, i in core.items()}

    def place(question: Question) -> tuple[int, int, Question]:
        return variables[question.variable], core.get(question, len(core)), question

    keys = {question: key_of(chosen, question) for question in sorted(wanted, key=place)}
    ids = dict(round_.items.values_list("key", "pk"))
    new = [item_for(chosen, question) for question, key in keys.items() if key not in ids]
    for item in new:
        item.round = round_
    ids |= {item.key: item.pk for item in round_.items.bulk_create(new)}
    return {question: ids[key] for question, key in keys.items()}
