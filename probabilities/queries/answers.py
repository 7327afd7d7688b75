"""What the panel answered: each person's latest answers, and a final round's frozen figures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from elicitation.maths.memo import memoised
from elicitation.maths.settings import MethodSettings
from elicitation.models import Item, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.queries.responses import counted_revisions, current
from probabilities.maths.answers import DISCUSSED, Question, RowAnswer, latest_of, read_value
from probabilities.models import Reopening
from probabilities.queries.items import STAGE, still_applying
from probabilities.stored import Discussion, ProbabilitiesSnapshot, QuestionPayload, QuestionResult
from structure.handover import ChosenStructure


def finished_rounds(study: Study) -> QuerySet[Round]:
    return study.rounds.filter(stage=STAGE, state__in=FINISHED).defer("context")


def reopened_after(study: Study) -> dict[int, int]:
    """By variable's id, the number of the last round whose answers about it are set aside."""
    return dict(study.reopenings.values_list("variable", "after"))


def standing_items(rounds: Iterable[Round]) -> list[Item]:
    """Those of one study's rounds, but for any whose variable has been reopened since."""
    numbers = {round_.pk: round_.number for round_ in rounds}
    reopenings = Reopening.objects.filter(study__rounds__in=numbers)
    after = dict(reopenings.values_list("variable", "after"))
    return [
        item
        for item in Item.objects.filter(round__in=numbers)
        if not after or numbers[item.round_id] > after.get(QuestionPayload.of(item).variable, 0)
    ]


@memoised
def asked_questions(study: Study, chosen: ChosenStructure) -> dict[str, Question]:
    """By key, those of this structure's questions that a finished round asked."""
    return still_applying(chosen, standing_items(finished_rounds(study)))


def is_discussed(round_: Round, value: Any) -> bool:
    """Of a stored value, which is None for "outside my expertise"."""
    return DISCUSSED in (value or ()) or Discussion.of(round_).discussion


def latest_answers(rounds: Sequence[Round], chosen: ChosenStructure) -> list[RowAnswer]:
    """Under pseudonyms."""
    answers = _each_persons_latest(rounds, chosen)
    since = _replacing_rounds(rounds, answers)
    return latest_of(a for a in answers if a.discussed or a.round >= since.get(a.question, 0))


def replaced_before(study: Study, chosen: ChosenStructure) -> dict[Question, int]:
    """For a question that was sent back, the number of the round that replaced its answers."""
    rounds = list(finished_rounds(study))
    if not any(Discussion.of(round_).asked_again for round_ in rounds):
        return {}
    return _replacing_rounds(rounds, _each_persons_latest(rounds, chosen))


def _replacing_rounds(rounds: Sequence[Round], answers: list[RowAnswer]) -> dict[Question, int]:
    """Absentees' earlier answers give way to at least half as many new ones.

    Otherwise a panel whose members have changed could never mend a figure.
    """
    again = {round_.number for round_ in rounds if Discussion.of(round_).asked_again}
    given_in: dict[Question, list[int]] = defaultdict(list)
    for answer in answers:
        if not answer.discussed:
            given_in[answer.question].append(answer.round)
    return {
        question: number
        for question, numbers in given_in.items()
        for number in sorted(again)
        if 2 * numbers.count(number) >= sum(other < number for other in numbers)
    }


def _each_persons_latest(rounds: Sequence[Round], chosen: ChosenStructure) -> list[RowAnswer]:
    """A later "outside my expertise" takes an earlier answer back."""
    items = standing_items(rounds)
    questions, standing = still_applying(chosen, items), {(i.round_id, i.key) for i in items}
    latest = {
        (questions[said.key], said.person, is_discussed(round_, said.value)): (said, round_.number)
        for round_ in rounds
        for said in current(counted_revisions(round_).filter(key__in=questions))
        if said.is_settled and (round_.pk, said.key) in standing
    }
    return [
        RowAnswer(str(who), q, read_value(chosen.structure[q.variable], said.value), on, discussed)
        for (q, who, discussed), (said, on) in latest.items()
        if said.is_answered
    ]


@memoised
def answers_for(study: Study, chosen: ChosenStructure) -> list[RowAnswer]:
    """Each person's latest counted answer to every question that this structure still has.

    Nobody's pseudonym is handed on.
    """
    latest = latest_answers(rounds := list(finished_rounds(study)), chosen)
    people = sorted({answer.panellist for answer in latest})
    labels = {person: f"P{number:02}" for number, person in enumerate(people, 1)}
    groups = {round_.number: round_.group_of for round_ in rounds}
    answers = [
        replace(a, panellist=labels[a.panellist], group=groups[a.round].get(a.panellist, ""))
        for a in latest
    ]
    return sorted(answers, key=lambda answer: (answer.question, answer.panellist))


def settings_for(study: Study) -> MethodSettings:
    """Those frozen on the last finished round; before there is one, the study's own.

    The correction for bias can be turned off after the round.
    """
    last = finished_rounds(study).last()
    return replace(last.method, correct_bias=study.method.correct_bias) if last else study.method


def rows_of(round_: Round) -> list[QuestionResult]:
    return ProbabilitiesSnapshot.of(round_).questions if round_.snapshot else []
