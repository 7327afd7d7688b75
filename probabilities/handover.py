"""What stage 3 hands on."""

from uuid import UUID

from django.db.models import QuerySet

from elicitation.maths.settings import MethodSettings
from elicitation.models import Item, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.responses import Response, counted
from probabilities.items import STAGE, still_applying
from probabilities.maths.answers import Answer, Question
from probabilities.maths.values import read_value
from structure.handover import ChosenStructure


def finished_rounds(study: Study) -> QuerySet[Round]:
    return study.rounds.filter(stage=STAGE, state__in=FINISHED).defer("snapshot", "context")


def asked_questions(study: Study, chosen: ChosenStructure) -> dict[str, Question]:
    """By key, those of this structure's questions that a finished round asked."""
    return still_applying(chosen, Item.objects.filter(round__in=finished_rounds(study)))


def latest_responses(study: Study, chosen: ChosenStructure) -> list[tuple[Question, Response]]:
    questions = asked_questions(study, chosen)
    latest: dict[tuple[UUID, Question], Response] = {
        (response.person, questions[response.key]): response
        for round_ in finished_rounds(study)
        for response in counted(round_)
        if response.is_settled and response.key in questions
    }
    return [(questions[response.key], response) for response in latest.values()]


def answers_for(study: Study, chosen: ChosenStructure) -> list[Answer]:
    """Each person's latest counted answer to every question that this structure still has.

    A later "outside my expertise" takes an earlier answer back. Nobody's pseudonym is handed on.
    """
    latest = latest_responses(study, chosen)
    people = sorted({response.person for _, response in latest})
    labels = {person: f"P{number:02}" for number, person in enumerate(people, 1)}
    answers = [
        Answer(labels[r.person], question, read_value(chosen.structure[question.variable], r.value))
        for question, r in latest
        if r.is_answered
    ]
    return sorted(answers, key=lambda answer: (answer.question, answer.panellist))


def settings_for(study: Study) -> MethodSettings:
    """Those frozen on the last finished round; before there is one, the study's own."""
    last = finished_rounds(study).last()
    return last.method if last else study.method
