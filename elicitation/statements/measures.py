"""What is compared between groups: each statement's ratings."""

from collections.abc import Iterator

from elicitation.models import Round
from elicitation.rounds.queries.groups import Measure, answers_by_key
from elicitation.statements.queries import scale_of


def measures(round_: Round) -> Iterator[Measure]:
    answers = answers_by_key(round_)
    for item in round_.items.all():
        yield Measure(item.key, item.label, f"Median rating, {scale_of(item)}", answers[item.key])
