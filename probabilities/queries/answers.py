"""What the panel answered: each person's latest answers, and a final round's frozen figures."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import QuerySet

from elicitation.maths.settings import MethodSettings
from elicitation.models import Item, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.queries.responses import latest_counted
from probabilities.maths.answers import Question, RowAnswer, read_value
from probabilities.queries.items import STAGE, still_applying
from probabilities.stored import ProbabilitiesSnapshot, QuestionResult
from structure.handover import ChosenStructure


def finished_rounds(study: Study) -> QuerySet[Round]:
    return study.rounds.filter(stage=STAGE, state__in=FINISHED).defer("snapshot", "context")


def asked_questions(study: Study, chosen: ChosenStructure) -> dict[str, Question]:
    """By key, those of this structure's questions that a finished round asked."""
    return still_applying(chosen, Item.objects.filter(round__in=finished_rounds(study)))


def latest_answers(rounds: Sequence[Round], chosen: ChosenStructure) -> list[RowAnswer]:
    """Under pseudonyms."""
    questions = still_applying(chosen, Item.objects.filter(round__in=rounds))
    return [
        RowAnswer(
            str(said.person), q, read_value(chosen.structure[q.variable], said.value), on.number
        )
        for q, said, on in latest_counted(rounds, questions)
    ]


def answers_for(study: Study, chosen: ChosenStructure) -> list[RowAnswer]:
    """Each person's latest counted answer to every question that this structure still has.

    Nobody's pseudonym is handed on.
    """
    latest = latest_answers(list(finished_rounds(study)), chosen)
    people = sorted({answer.panellist for answer in latest})
    labels = {person: f"P{number:02}" for number, person in enumerate(people, 1)}
    answers = [replace(answer, panellist=labels[answer.panellist]) for answer in latest]
    return sorted(answers, key=lambda answer: (answer.question, answer.panellist))


def settings_for(study: Study) -> MethodSettings:
    """Those frozen on the last finished round; before there is one, the study's own.

    The correction for bias can be turned off after the round.
    """
    last = finished_rounds(study).last()
    return replace(last.method, correct_bias=study.method.correct_bias) if last else study.method


def rows_of(round_: Round) -> list[QuestionResult]:
    return ProbabilitiesSnapshot.of(round_).questions if round_.snapshot else []
