"""Who a round is for, and what it asks them about. The team chooses before it opens."""

from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.models import Panellist, Round, Study
from elicitation.rounds.queries.responses import counted_people
from validation.stored import HAS_AUDIENCE, Audience, Independence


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
