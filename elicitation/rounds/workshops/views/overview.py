"""A workshop's own page: the agenda before it, and the way to results after it."""

from typing import Any

from elicitation.errors import InputError
from elicitation.models import Round
from elicitation.models.round import State
from elicitation.rounds.queries import responses
from elicitation.rounds.workshops.agenda import minutes_for, proposed_agenda
from elicitation.rounds.workshops.votes import decided


def overview(round_: Round) -> dict[str, Any]:
    """It says how many have voted or finished, and never who."""
    try:
        agenda = proposed_agenda(round_) if round_.state == State.DRAFT else [*round_.agenda.all()]
    except InputError as error:
        return {"obstacles": error.problems}
    finished = responses.submitted(round_)
    return {
        "agenda": agenda,
        "minutes": minutes_for(round_, agenda),
        "decided": len(decided(round_)),
        "came": round_.attendance.count(),
        "finished": len(finished),
        "unsubmitted": len(responses.started(round_) - finished),
    }
