"""What is compared between groups: each link's scores."""

from collections.abc import Iterator

from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.models import Round
from elicitation.rounds.queries.groups import Measure, answers_by_key
from structure.maths.consensus import REVERSED
from structure.queries.snapshots import figures_in


def measures(round_: Round) -> Iterator[Measure]:
    answers, cells = answers_by_key(round_), figures_in(round_)
    for item in round_.items.all():
        if (cell := cells.get(item.key)) and answers[item.key]:
            scores = {who: 0 if s == REVERSED else s for who, s in answers[item.key].items()}
            # The panel's figures, less the groups', would be the scores carried for absentees.
            is_withheld = cell.hidden or 0 < cell.n - len(scores) < SMALLEST_GROUP
            yield Measure(item.key, item.label, "Median score, 0–3", {} if is_withheld else scores)
