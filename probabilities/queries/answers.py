"""What the panel answered: each person's latest answers, and a final round's frozen figures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import QuerySet

from elicitation.jobs import Progress
from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import has_quorum
from elicitation.models import Item, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.queries.responses import counted, latest_counted
from probabilities.maths.answers import Question, RowAnswer, read_value
from probabilities.maths.summary import study_noise, summarise
from probabilities.queries.items import STAGE, definition_in, still_applying
from probabilities.stored import ProbabilitiesSnapshot, QuestionPayload, QuestionResult, Workload
from structure.handover import ChosenStructure

REPORT_EVERY = 25  # Reporting progress is a write to the database.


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


def take_snapshot(round_: Round, progress: Progress) -> ProbabilitiesSnapshot:
    said = defaultdict(list)
    for response in counted(round_):
        if response.is_answered:
            said[response.key].append(response.value)
    noise = study_noise(
        [read_value(definition_in(round_, item), value) for value in said[item.key]]
        for item in round_.items.all()
        if len(said.get(item.key, ())) > 1
    )
    # The planner may have thought better of a question before anyone answered it.
    settings, rows, planned = round_.method, [], Workload.of(round_).planned
    items = [item for item in round_.items.all() if item.key in said or not planned]
    first = {QuestionPayload.of(item).variable: item.pk for item in reversed(items)}
    items.sort(key=lambda item: first[QuestionPayload.of(item).variable])
    for done, item in enumerate(items):
        if done % REPORT_EVERY == 0:
            progress(done, len(items))
        variable = definition_in(round_, item)
        summary = summarise(variable, said[item.key], settings, round_.smallest_group, noise)
        quorum = has_quorum(summary.answers, settings.probability_quorum, round_.panel_size)
        rows.append(QuestionResult(item.key, item.label, quorum, **vars(summary)))
    return ProbabilitiesSnapshot(rows)


def rows_of(round_: Round) -> list[QuestionResult]:
    return ProbabilitiesSnapshot.of(round_).questions if round_.snapshot else []
