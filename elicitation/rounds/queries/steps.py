"""What the team should do next about a round that is under way."""

from dataclasses import replace

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.models import Round, Study
from elicitation.models.round import UNFINISHED, State
from elicitation.registry import Status, Step
from elicitation.rounds.queries.responses import submitted
from elicitation.rounds.stage import Stage


def with_round_under_way(stage: Stage, study: Study) -> Status:
    unsummarised = Q(state=State.FINAL, snapshot__isnull=True)
    round_ = study.rounds.filter(Q(state__in=UNFINISHED) | unsummarised, stage=stage.key).first()
    standing = stage.standing(study)
    if round_:
        return replace(standing, step=_step(stage, round_), done=False)
    asks_more = standing.step and standing.step.url == stage.new_round_step(study, "").url
    return replace(standing, step=None) if asks_more and not study.is_active else standing


def _step(stage: Stage, round_: Round) -> Step:
    facts = {"number": round_.number}
    if round_.state in round_.format.steps:
        text, button = map(str, round_.format.steps[round_.state])
    elif round_.state == State.CLOSED:
        text, button = _("Round %(number)s is closed. Make it final to see figures."), _("Go on")
    elif round_.state == State.FINAL:
        text, button = _("The results of round %(number)s are being worked out."), _("See progress")
    else:
        facts |= {"finished": len(submitted(round_)), "asked": stage.people(round_).count()}
        if facts["finished"] < facts["asked"]:
            text = ngettext(
                "Round %(number)s is open: %(finished)s of %(asked)s has finished.",
                "Round %(number)s is open: %(finished)s of %(asked)s have finished.",
                facts["finished"],
            )
            button = _("Chase or close")
        else:
            text, button = _("Everyone has finished round %(number)s."), _("Close the round")
    return Step(text % facts, button, round_.get_absolute_url())
