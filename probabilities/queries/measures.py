"""What is compared between groups: each figure of which a question shows the median."""

from collections.abc import Iterator

from elicitation.models import Round
from elicitation.rounds.queries.groups import Measure, answers_by_key
from probabilities.maths.answers import NeverOffer, read_value
from probabilities.maths.summary import figure_columns
from probabilities.queries.items import definition_in


def measures(round_: Round) -> Iterator[Measure]:
    answers = answers_by_key(round_)
    for item in round_.items.order_by("label", "pk"):
        variable = definition_in(round_, item)
        values = {who: read_value(variable, value) for who, value in answers[item.key].items()}
        people = [who for who, value in values.items() if not isinstance(value, NeverOffer)]
        for of, unit, figures in figure_columns(variable, [*values.values()]) if people else ():
            words = f"Median % for “{of}”" if unit is None else f"Median {of} value"
            words += f" ({unit})" if unit else ""
            yield Measure(item.key, item.label, words, dict(zip(people, figures, strict=True)))
