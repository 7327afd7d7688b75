"""What someone who joins late has missed."""

from dataclasses import dataclass

from elicitation.models import Panellist
from elicitation.rounds.stage import Stage, stages


@dataclass(frozen=True)
class StageSummary:
    stage: Stage
    feedback: list[tuple[int, str]]  # (a released round's number, its URL)
    decided: list[str]


def so_far(panellist: Panellist) -> list[StageSummary]:
    chapters, study = [], panellist.study
    for stage in stages().values():
        if panellist.role not in stage.roles:
            continue  # Validators judge the network without knowing how it was made.
        rounds = list(stage.finished_rounds(study).defer("snapshot", "context"))
        released = [round_ for round_ in rounds if stage.is_released_to(round_, panellist)]
        # A decision gives away the figures that it rests on.
        decided = stage.decided(study) if released == rounds else []
        if released or decided:
            feedback = [(round_.number, stage.url("feedback", round_)) for round_ in released]
            chapters.append(StageSummary(stage, feedback, decided))
    return chapters
