"""How many took part in a final round, whether it was held here or imported."""

from typing import NamedTuple

from elicitation.models import Round
from elicitation.people.panel.counts import imported_counts
from elicitation.rounds.queries.responses import counted_people


class Turnout(NamedTuple):
    came: int  # To a workshop.
    answered: int


def turnout(round_: Round) -> Turnout:
    """An export holds no attendance or hidden votes, so it gives a workshop's counts apart."""
    for stage, number, *counts in imported_counts(round_.study).workshops:
        if (stage, number) == (round_.stage, round_.number):
            return Turnout(*counts)
    return Turnout(round_.attendance.count(), len(counted_people(round_)))
