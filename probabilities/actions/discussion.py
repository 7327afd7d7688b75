"""Drafting a discussion round, and changing its questions before it opens."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Round, Study, User
from elicitation.rounds.actions.lifecycle import draft_round
from probabilities.actions.next_round import refuse_if_under_way
from probabilities.queries.answers import answers_for, finished_rounds
from probabilities.queries.discussion import discussable, discussion_draft, discussion_questions
from probabilities.queries.items import STAGE, key_of
from probabilities.queries.planner import Planner
from probabilities.stored import SentBack
from structure.handover import chosen_structure

QUESTIONS = 15


def draft_discussion(*, study: Study, by: User, planner: Planner) -> Round:
    """With the questions whose disagreement most moves the targets. A draft stays as it is."""
    if draft := discussion_draft(study):
        return draft
    refuse_if_under_way(study, discussion=True)
    chosen = chosen_structure(study)
    answers = answers_for(study, chosen) if chosen else []
    if not (chosen and (ranked := answers and planner.disputed(study, chosen, answers))):
        raise InputError(_why_nothing_to_discuss(study))
    return _store(study, [key_of(chosen, question) for question in ranked[:QUESTIONS]], by)


def _why_nothing_to_discuss(study: Study) -> str:
    if not finished_rounds(study).exists():
        return _("A discussion needs figures from a final round of probabilities.")
    return _(
        "There are no figures to discuss: every table is kept, reopened or still unanswered. "
        "Ask the panel in another round first, or change the sources of the tables."
    )


@transaction.atomic
def change_discussion(
    *, study: Study, add: Sequence[str] = (), remove: Collection[str] = (), by: User
) -> Round:
    """Questions are given by key."""
    study.lock()
    refuse_if_under_way(study, discussion=True)
    if not (draft := discussion_draft(study)):
        raise InputError(_("There is no draft of a discussion."))
    known = discussable(study)
    if unknown := [key for key in (*add, *remove) if key not in known]:
        raise InputError(_("The panel has not been asked the question “%s”.") % unknown[0])
    keys = dict.fromkeys([*discussion_questions(draft), *add])
    if not (kept := [key for key in keys if key not in remove]):
        raise InputError(_("A discussion needs a question. Add another first, or discard it."))
    return _store(study, kept, by)


@transaction.atomic
def _store(study: Study, keys: Sequence[str], by: User) -> Round:
    study.lock()
    refuse_if_under_way(study, discussion=True)
    round_ = draft_round(study=study, stage=STAGE, by=by)
    round_.context = SentBack(tuple(keys), discussion=True).as_json()
    round_.save()
    record(study, by, f"Chose questions to discuss in round {round_.number} of probabilities")
    return round_
