"""The team's choices for the next round: its minutes, and questions to ask again."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Round, Study, User
from elicitation.models.round import UNFINISHED, State
from elicitation.rounds.actions.lifecycle import draft_round
from probabilities.queries.answers import asked_questions, finished_rounds
from probabilities.queries.items import STAGE
from probabilities.stored import SentBack
from structure.handover import chosen_structure
from variables.handover import Variable


def refuse_if_under_way(study: Study, *, discussion: bool) -> None:
    """Only a draft of chosen questions, of the same kind, may be changed."""
    if not (round_ := study.rounds.filter(stage=STAGE, state__in=UNFINISHED).first()):
        return
    draft = SentBack.of(round_)
    if round_.state != State.DRAFT or not draft.sent_back or draft.discussion != discussion:
        raise InputError(
            _("Round %(number)s of probabilities is under way. Finish or discard it first.")
            % {"number": round_.number}
        )


@transaction.atomic
def send_back(*, study: Study, keys: Collection[str], by: User) -> Round:
    """Drafts the round, or adds to the draft of questions already chosen."""
    study.lock()
    chosen = chosen_structure(study)
    if not keys:
        raise InputError(_("Tick at least one question to send back."))
    if chosen is None or not set(keys) <= set(asked_questions(study, chosen)):
        raise InputError(
            _("The variables or links have changed, so some of these questions no longer apply.")
        )
    refuse_if_under_way(study, discussion=False)
    round_ = draft_round(study=study, stage=STAGE, by=by)
    round_.context = SentBack(tuple(sorted({*keys, *SentBack.of(round_).sent_back}))).as_json()
    round_.save()
    record(study, by, f"Chose questions to ask again in round {round_.number} of probabilities")
    return round_


def set_reopened(*, study: Study, variable: Variable, afresh: bool) -> None:
    """Sets aside what the finished rounds said of it, or restores that. The caller locks."""
    study.reopenings.filter(variable=variable).delete()
    if afresh and (last := finished_rounds(study).last()):
        study.reopenings.create(variable=variable, after=last.number)


@transaction.atomic
def set_minutes(*, study: Study, minutes: int, by: User) -> None:
    study.lock()
    study.refresh_from_db()
    study.settings["minutes_each"] = minutes
    study.save(update_fields=["settings"])
    record(study, by, f"Set the minutes of probability questions to {minutes} each")
