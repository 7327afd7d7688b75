"""What is compared between groups: the percentage given to each state in each scenario."""

from collections.abc import Iterator

from elicitation.models import Round
from elicitation.rounds.queries.groups import Measure, answers_by_key
from validation.stored import TargetPayload, ValidationSnapshot


def measures(round_: Round) -> Iterator[Measure]:
    answers, fewest = answers_by_key(round_), ValidationSnapshot.of(round_).fewest
    for item in round_.items.all():
        given = answers[item.key] if len(answers[item.key]) >= fewest else {}
        for place, state in enumerate(TargetPayload.of(item).states):
            percents = {who: value[place] for who, value in given.items()}
            yield Measure(item.key, item.label, f"Median % for “{state}”", percents)
