"""Who a round is for, and what it asks them about. The team chooses before it opens."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Panellist, Round, Study, User
from elicitation.models.round import SMALLEST_GROUP, State
from elicitation.rounds.actions.lifecycle import draft_round
from elicitation.rounds.queries.responses import counted_people
from validation.stored import HAS_AUDIENCE, Audience, Independence


@transaction.atomic
def prepare_round(
    *, study: Study, validators_only: bool, left_out: Collection[str] = (), by: User
) -> Round:
    """`left_out` names the factors and treatments that nobody is asked about."""
    round_ = draft_round(study=study, stage="validation", by=by)
    if round_.state != State.DRAFT:
        raise InputError(_("Round %(number)s has already opened.") % {"number": round_.number})
    validators = study.panellists.filter(
        role=Panellist.Role.VALIDATOR, standing=Panellist.Standing.ACTIVE
    )
    if validators_only and not validators.exists():
        raise InputError(_("Nobody has been invited as a validator. Invite some first."))
    round_.context = Audience(validators_only, sorted(left_out)).as_json()
    round_.save()
    who = "validators only" if validators_only else "the panel and validators"
    record(study, by, f"Prepared round {round_.number} of validation for {who}")
    return round_


def next_choices(study: Study) -> Audience:
    """The draft's; failing those, the last round's, so that an independent test stays one."""
    chosen = study.rounds.filter(HAS_AUDIENCE, stage="validation")
    context = chosen.values_list("context", flat=True).last()
    return Audience.read(context) if context else Audience(validators_only=False, left_out=[])


def is_for_validators_only(round_: Round) -> bool:
    choices = Audience.of(round_) if round_.opened_at else next_choices(round_.study)
    return choices.validators_only


def independence(round_: Round) -> Independence:
    """How many of those who count were not on the panel. A group of one or two is not counted."""
    people = counted_people(round_)
    if is_for_validators_only(round_):
        return {"people": len(people), "independent": len(people)}
    if round_.study.sealed_at:  # Nobody's role can be looked up.
        return {}
    validators = round_.study.panellists.filter(role=Panellist.Role.VALIDATOR, pseudonym__in=people)
    total, count = len(people), validators.count()
    exposed = count not in (0, total) and min(count, total - count) < SMALLEST_GROUP
    return {"people": total, "independent": None if exposed else count}
