"""What a panellist is shown of earlier rounds: beside each item, and on joining late."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext as _

from elicitation.models import Panellist
from elicitation.people.panel.access import SignedInPanellist
from elicitation.rounds.actions.answering import rounds_visible_to, sheet_for
from elicitation.rounds.queries.responses import comments_by_key
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import Stage, stage_of, stages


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
        rounds = list(stage.finished_rounds(study).defer("context"))
        released = [round_ for round_ in rounds if stage.is_released_to(round_, panellist)]
        # A decision gives away the figures that it rests on.
        decided = stage.decided(study) if released == rounds else []
        if released or decided:
            feedback = [(round_.number, stage.url("feedback", round_)) for round_ in released]
            chapters.append(StageSummary(stage, feedback, decided))
    return chapters


def earlier_for(visitor: SignedInPanellist, sheet: AnswerSheet) -> dict[str, dict[str, Any]]:
    """By key, any of `own`, `ownValue`, `spread` and `comments`, each from its latest round.

    `isHidden` stands in for an answer that they gave through another sign-in link.
    """
    stage, asked = stage_of(sheet.round), {item.key for item in sheet.items}
    earlier: dict[str, dict[str, Any]] = defaultdict(dict)
    finished = stage.finished_rounds(sheet.round.study) & rounds_visible_to(visitor.panellist)
    for round_ in finished.filter(number__lt=sheet.round.number):
        then = sheet_for(visitor, round_)
        for key in then.hidden:
            earlier[key].pop("own", None)
            earlier[key].pop("ownValue", None)
            earlier[key]["isHidden"] = True
        for item in then.items:
            own = then.own.get(item.key)
            if own and own.is_settled:
                earlier[item.key]["ownValue"] = own.value
                earlier[item.key]["own"] = (
                    stage.describe(then, item, own.value)
                    if own.is_answered
                    else _("Outside my expertise")
                )
        if stage.is_released_to(round_, visitor.panellist):
            for key, spread in stage.spreads(round_).items():
                earlier[key]["spread"] = asdict(spread)
            for key, comments in comments_by_key(round_).items():
                earlier[key]["comments"] = comments
    return {key: shown for key, shown in earlier.items() if key in asked}
