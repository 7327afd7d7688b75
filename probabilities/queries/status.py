"""Whether the answers still apply and can build the network, and what the next round asks."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.errors import InputError
from elicitation.maths.memo import memoised
from elicitation.models import Round, Study
from elicitation.rounds.actions.setting_aside import answers_in_use, items_of
from probabilities.maths.answers import Question
from probabilities.queries.answers import (
    answers_for,
    asked_questions,
    finished_rounds,
    latest_answers,
    rows_of,
)
from probabilities.queries.items import STAGE, chosen_in, still_applying
from probabilities.queries.planner import Planner, in_order, opening_questions
from probabilities.stored import SentBack
from structure.handover import ChosenStructure, chosen_structure, why_structure_stale
from structure.maths.cost import Sharing
from variables.handover import unmerged


@memoised
def never_asked(study: Study, chosen: ChosenStructure, planner: Planner) -> list[Question]:
    """Those that the network lacks, and that no finished round had."""
    asked = set(asked_questions(study, chosen).values())
    missing = planner.missing(study, chosen, answers_for(study, chosen))
    return [question for question in missing if question not in asked]


def sent_back(study: Study, chosen: ChosenStructure) -> list[Question]:
    """The questions that the team chose for the round which has yet to open, if it chose any."""
    draft = study.rounds.filter(stage=STAGE, opened_at=None).first()
    keys = set(SentBack.of(draft).sent_back) if draft else set()
    if not keys:
        return []
    if questions := [q for key, q in asked_questions(study, chosen).items() if key in keys]:
        return questions
    raise InputError(_("The questions that were sent back no longer apply. Discard this draft."))


def unsettled(study: Study, chosen: ChosenStructure, planner: Planner) -> list[Question]:
    """What is unanswered of the variables that cannot be built."""
    answers = answers_for(study, chosen)
    answered = {answer.question for answer in answers}
    missing = planner.missing(study, chosen, answers)
    short = {question.variable for question in missing}
    new = [
        q
        for q in opening_questions(study, chosen, planner)
        if q.variable in short and q not in answered
    ]
    return in_order(chosen.structure, {*missing, *new})


def verdict(questions: int, sharing: Sharing, minutes: int) -> str:
    if (excess := questions - sharing.capacity(minutes)) > 0:
        words = _(
            "At %(time)s each, this panel is short of time for the questions that the network "
            "needs: it has %(excess)s too many."
        )
    elif sharing.askings < 2:
        words = _("At %(time)s each, the network can be built, but no answer is checked.")
    else:
        words = _("At %(time)s each, the network can be built, with time to refine it.")
    time = ngettext("%(count)s minute", "%(count)s minutes", minutes) % {"count": minutes}
    return words % {"time": time, "excess": excess}


def coverage(round_: Round, planner: Planner) -> str:
    chosen, study = chosen_in(round_), round_.study
    kept, answers = (
        planner.kept(study, chosen),
        latest_answers([*finished_rounds(study), round_], chosen),
    )
    answers = [answer for answer in answers if answer.question.variable not in kept]
    missing = planner.missing(study, chosen, answers)
    verdict = (
        _("The network is not determined yet.") if missing else _("The network is determined.")
    )
    figures = _(
        "Questions with an answer that counts: %(answered)s. "
        "Questions that the network still needs: %(missing)s."
    ) % {"answered": len({answer.question for answer in answers}), "missing": len(missing)}
    return f"{verdict} {figures}"


def _questions(study: Study) -> set[str]:
    if (chosen := chosen_structure(study)) is None:
        return set()
    rows = {row.name: row for row in unmerged(chosen.rows.values())}
    return set(still_applying(replace(chosen, rows=rows), items_of(study, STAGE)))


IN_USE = [answers_in_use(STAGE, _questions)]


def why_answers_stale(study: Study, planner: Planner) -> str:
    if not finished_rounds(study).exists():
        return ""
    if why := why_structure_stale(study):
        return why
    if (chosen := chosen_structure(study)) and never_asked(study, chosen, planner):
        return _("The network needs questions that the panel has not been asked.")
    return ""


def why_round_stale(round_: Round) -> str:
    if why := why_structure_stale(round_.study):
        return why
    if not (count := len(lapsed_keys(round_))):
        return ""
    return ngettext(
        "The variables or links have changed, so %(count)s of these questions no longer applies.",
        "The variables or links have changed, so %(count)s of these questions no longer apply.",
        count,
    ) % {"count": count}


def lapsed_keys(round_: Round) -> set[str]:
    """The questions in a round's results that the confirmed structure does not have."""
    chosen = chosen_structure(round_.study)
    applying = still_applying(chosen, round_.items.all()) if chosen else {}
    return {row.key for row in rows_of(round_)} - applying.keys()
