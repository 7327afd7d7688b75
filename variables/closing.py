"""The ranking that ends a workshop on the variables."""

from collections.abc import Mapping

from elicitation.models import Item, Round
from elicitation.workshop.stage import Verdict
from variables.answers import is_order
from variables.maths.consensus import VERDICTS, Status
from variables.stored import (
    VariablePayload,
)


def prepare_ranking(round_: Round, verdicts: Mapping[str, Verdict]) -> None:
    """Fix what the room agreed in its list, and set aside the rest of the agenda."""
    topics = [item for item in round_.items.all() if not is_order(item.key)]
    for item in topics:
        asked, fixed = VariablePayload.of(item), None
        if asked.fixed and asked.set_aside is None:  # Agreed before the workshop.
            continue
        if verdict := verdicts.get(item.key):
            category, status = VERDICTS[verdict.code]
            fixed = category if status is Status.AGREED else None
        item.payload = asked.replace(fixed=fixed, set_aside=not fixed).as_json()
    Item.objects.bulk_update(topics, ["payload"])
