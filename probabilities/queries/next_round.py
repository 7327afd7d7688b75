"""Whether the answers so far can build the network, and which questions the next round asks."""

from collections import defaultdict

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Round, Study, User
from probabilities.handover import answers_for, asked_questions, finished_rounds, latest_answers
from probabilities.maths.answers import Question, figures_among
from probabilities.maths.outliers import screen
from probabilities.queries.items import STAGE, chosen_in
from probabilities.queries.order import in_order, opening_questions
from probabilities.queries.planner import Planner
from probabilities.stored import SentBack
from structure.handover import ChosenStructure
from structure.maths.cost import Sharing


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
    """What is unanswered of the variables that cannot be built, and what split the panel."""
    answers, said = answers_for(study, chosen), defaultdict(list)
    for answer in answers:
        said[answer.question].append(answer.value)
    missing = planner.missing(study, chosen, answers)
    short = {question.variable for question in missing}
    new = [
        q
        for q in opening_questions(study, chosen, planner)
        if q.variable in short and q not in said
    ]
    split = [
        question
        for question, values in said.items()
        if screen(figures_among(values), study.method).camp
    ]
    return in_order(chosen.structure, {*missing, *new, *split})


def verdict(questions: int, sharing: Sharing, minutes: int) -> str:
    if (excess := questions - sharing.capacity(minutes)) > 0:
        words = _(
            "At %(time)s each, this panel is short of time for the questions that the network "
            "needs: it has %(excess)s too many."
        )
    elif sharing.askings < 2:
        words = _("%(time)s each is enough to build the network, but no answer is checked.")
    else:
        words = _("%(time)s each is enough to build the network, with time to refine it.")
    time = ngettext("%(count)s minute", "%(count)s minutes", minutes) % {"count": minutes}
    return words % {"time": time, "excess": excess}


@transaction.atomic
def set_minutes(*, study: Study, minutes: int, by: User) -> None:
    study.lock()
    study.refresh_from_db()
    study.settings["minutes_each"] = minutes
    study.save(update_fields=["settings"])
    record(study, by, f"Set the minutes of probability questions to {minutes} each")


def coverage(round_: Round, planner: Planner) -> str:
    chosen, study = chosen_in(round_), round_.study
    answers = latest_answers([*finished_rounds(study), round_], chosen)
    missing = planner.missing(study, chosen, answers)
    verdict = (
        _("The network is not determined yet.") if missing else _("The network is determined.")
    )
    figures = _(
        "Questions with an answer that counts: %(answered)s. "
        "Questions that the network still needs: %(missing)s."
    ) % {"answered": len({answer.question for answer in answers}), "missing": len(missing)}
    return f"{verdict} {figures}"
