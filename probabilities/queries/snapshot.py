"""A final round's figures: frozen once, and read by the team's page and the panel's."""

from collections import defaultdict

from elicitation.jobs.kinds import Progress
from elicitation.maths.agreement import has_quorum
from elicitation.models import Round
from elicitation.rounds.queries.responses import counted
from probabilities.maths.answers import read_value
from probabilities.maths.outliers import study_noise
from probabilities.maths.summary import summarise
from probabilities.queries.items import definition_in
from probabilities.stored import ProbabilitiesSnapshot, QuestionPayload, QuestionResult, Workload

REPORT_EVERY = 25  # Reporting progress is a write to the database.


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
