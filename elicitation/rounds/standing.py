"""How far a study has come: each part's standing, the next step, and the response to its rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from elicitation.models import Round, Study
from elicitation.models.round import FINISHED, UNFINISHED, State
from elicitation.registry import Status, StudyPart, parts
from elicitation.rounds.queries.responses import counted_people, submitted
from elicitation.rounds.stage import Stage, stage_of


@dataclass(frozen=True)
class Standing:
    part: StudyPart
    title: str
    status: Status
    rounds: list[Round]
    is_skipped: bool = False  # A later part was done without it.

    @property
    def is_pending(self) -> bool:
        return bool(self.status.step) and not (self.status.done or self.is_skipped)

    @property
    def state(self) -> str:
        if self.status.stale:
            return "stale"
        if self.status.done:
            return "done"
        if any(round_.state in UNFINISHED for round_ in self.rounds):
            return "running"
        if self.is_pending:
            return "pending"
        return "optional" if self.is_skipped or self.part.optional else "later"


@dataclass(frozen=True)
class Turnout:
    round: Round
    stage: Stage
    answered: int = 0
    asked: int = 0  # 0 where there is no count to give.


def standing_of(part: StudyPart, study: Study, rounds: Sequence[Round]) -> Standing:
    own = [round_ for round_ in rounds if round_.stage == part.key]
    return Standing(part, part.title_in(study), part.status(study), own)


def standings(study: Study, rounds: Sequence[Round]) -> list[Standing]:
    found = [standing_of(part, study, rounds) for part in parts()]
    start = next((each.part.order for each in found if each.status.stands_alone), 0)
    # If an earlier part has had a round, it was not skipped, and still gives the next step.
    if any(each.rounds for each in found if each.part.order < start):
        return found
    return [replace(each, is_skipped=each.part.order < start) for each in found]


def next_among(found: Sequence[Standing]) -> Standing | None:
    """The first that is pending, unless it can wait for a needed part that has no rounds."""
    first, second, *_ = [*(each for each in found if each.is_pending), None, None]
    if first and second and first.status.can_wait:
        return first if isinstance(second.part, Stage) or second.part.optional else second
    return first


def turnout(round_: Round) -> Turnout:
    """A final round's counts are the report's. Before that, only who has finished is known."""
    stage = stage_of(round_)
    if round_.state in FINISHED:
        return Turnout(round_, stage, len(counted_people(round_)), round_.panel_size)
    if round_.state in (State.OPEN, State.CLOSED) and round_.format.is_submitted:
        return Turnout(round_, stage, len(submitted(round_)), stage.people(round_).count())
    return Turnout(round_, stage)
