"""The figures that are frozen when a round is made final."""

from collections import defaultdict
from collections.abc import Sequence

from elicitation.errors import InputError
from elicitation.jobs import Progress
from elicitation.maths.summaries import has_quorum
from elicitation.models import Item, Round
from elicitation.rounds.queries.responses import counted, hidden_keys
from probabilities.maths.answers import NeverOffer, read_value
from probabilities.maths.feedback import FittedShare
from probabilities.maths.summary import study_noise, summarise
from probabilities.maths.values import shown_states
from probabilities.queries.answers import answers_for
from probabilities.queries.items import chosen_in, definition_in, still_applying
from probabilities.queries.planner import Planner
from probabilities.stored import ProbabilitiesSnapshot, QuestionPayload, QuestionResult, Workload

REPORT_EVERY = 25  # Reporting progress is a write to the database.
DECIMALS = 4  # Of a percentage. No built probability is under 1 in a million.


def take_snapshot(round_: Round, planner: Planner, progress: Progress) -> ProbabilitiesSnapshot:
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
    fitted = _fitted(round_, items, planner)
    hidden = hidden_keys(round_)
    for done, item in enumerate(items):
        if done % REPORT_EVERY == 0:
            progress(done, len(items))
        variable = definition_in(round_, item)
        summary = summarise(variable, said[item.key], settings, round_.smallest_group, noise)
        quorum = has_quorum(summary.answers, settings.probability_quorum, round_.panel_size)
        result = QuestionResult(item.key, item.label, quorum, **vars(summary))
        if item.key in hidden:
            result = result.replace(never_offer=None, outliers=0, camps=False, spreads=())
        rows.append(result.replace(fitted=fitted.get(item.key, ())))
    return ProbabilitiesSnapshot(rows)


def _fitted(
    round_: Round, items: Sequence[Item], planner: Planner
) -> dict[str, tuple[FittedShare, ...]]:
    """By key. In a table that still lacks answers, only the rows that have a figure are given."""
    study, chosen = round_.study, chosen_in(round_)
    answers = answers_for(study, chosen)
    answered = {answer.question for answer in answers if not isinstance(answer.value, NeverOffer)}
    lacking = {question.variable for question in planner.missing(study, chosen, answers)}
    questions = {
        key: question
        for key, question in still_applying(chosen, items).items()
        if question in answered or question.variable not in lacking
    }
    try:
        rows = planner.fitted(study, chosen, answers, questions.values())
    except InputError:  # The round must still get its results. A build tells the team the cause.
        return {}
    return {
        key: tuple(
            FittedShare(name, *(100 * rows[question][state]).round(DECIMALS).tolist())
            for state, name in shown_states(chosen.structure[question.variable]).items()
        )
        for key, question in questions.items()
    }
