"""What the next round asks."""

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Item, Study
from elicitation.rounds.stage import Plan
from variables.maths.consensus import Status
from variables.queries.answers import order_key
from variables.queries.outcome import refuse_while_suggestions_wait
from variables.queries.results import Result, results_of
from variables.stored import VariablePayload, VariablesContext
from variables.wording import LISTS


def plan_round(study: Study, *, is_first: bool) -> Plan:
    refuse_while_suggestions_wait(study)
    asked = [result for result in results_of(study) if result.status is not Status.DROPPED]
    if not asked:
        raise InputError(_("There is no variable to ask about. Add some first."))
    agreed = [result.variable for result in asked if not result.is_open]
    if is_first:
        summary = _("Variables to sort and rank: %(open)s. The panel may suggest more.")
    else:
        summary = _("To sort: %(open)s. Fixed in their list: %(fixed)s. All are ranked again.")
    orders = [Item(key=order_key(each), label=str(words.title)) for each, words in LISTS.items()]
    merged = study.variables.filter(merged_into__in=agreed).values_list("pk", flat=True)
    return Plan(
        [*map(_item, asked), *orders],
        summary % {"open": len(asked) - len(agreed), "fixed": len(agreed)},
        VariablesContext(takes_suggestions=is_first, fixed_by_merge=sorted(merged)).as_json(),
    )


def _item(result: Result) -> Item:
    row, fixed = result.variable, None if result.is_open else result.figures.category
    payload = VariablePayload(row.question, row.unit, fixed).as_json()
    return Item(key=row.key, label=row.name, payload=payload)
