"""The example's model-written statements, and how its simulated panel rates them."""

from collections.abc import Iterator
from random import Random

from elicitation.exchange.example.simulation import Simulation
from elicitation.models import Round
from elicitation.statements.actions.editing import save_list
from elicitation.statements.models import StatementList
from elicitation.statements.queries.items import STAGE

LIST = {
    "title": "Care in the first six weeks (model-written)",
    "question": "How appropriate is this for an adult with new low back pain?",
    "low_label": "Highly inappropriate",
    "high_label": "Highly appropriate",
}
# The ratings that the panel takes turns to give.
RATINGS = {
    "Refer the same day if there is new saddle numbness.": (9, 9, 8),
    "Advise a week of bed rest.": (1, 2, 1, 3),
    "Order an MRI scan for leg pain that has lasted four weeks.": (2, 8, 1, 9, 3, 8),
    "Offer manual therapy alongside exercise.": (5, 6, 7, 4, 6),
}


def respond(round_: Round, person: int, chance: Random) -> Iterator[tuple[str, object]]:
    for key, text in round_.items.values_list("key", "label"):
        yield key, RATINGS[text][person % len(RATINGS[text])]


def complete(simulation: Simulation) -> None:
    new = StatementList(study=simulation.study)
    save_list(statement_list=new, fields=LIST, texts=list(RATINGS), by=simulation.by)
    simulation.hold_round(STAGE, respond)
