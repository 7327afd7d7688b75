"""Changing a study's categories."""

from dataclasses import replace
from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.categories import PROTOCOL, Categories, categories_json, check_categories
from elicitation.models import Study, User
from elicitation.rounds.actions.outcomes import current_outcome, current_overrides
from variables.queries.results import STAGE


def why_fixed(study: Study) -> str:
    """Blank while the categories can change."""
    if study.rounds.filter(stage=STAGE, items__isnull=False).exists():
        return _("The panel has been asked with these categories, so they cannot change.")
    if current_outcome(study, STAGE):
        return _("The variables are confirmed in these categories, so they cannot change.")
    return ""


@transaction.atomic
def change_categories(*, study: Study, categories: Categories, by: User) -> None:
    """One whose key the study lacks is new. Guesses at one that goes are cleared."""
    study.lock()
    study.refresh_from_db(fields=["categories"])
    if reason := why_fixed(study):
        raise InputError(reason)
    before = {each.key: each for each in study.category_list}
    spare = (key for number in count(1) if (key := f"c{number}") not in before)
    after = [
        each if each.key in before or each in PROTOCOL else replace(each, key=next(spare))
        for each in categories
    ]
    check_categories(after)
    gone = before.keys() - {each.key for each in after}
    overrides = current_overrides(study, STAGE)
    problem = _("%(name)s goes forward in “%(list)s”. Change that decision first.")
    if problems := [
        problem % {"name": row.name, "list": before[override.decision].name}
        for row in study.variables.order_by("pk")
        if (override := overrides.get(row.key)) and override.decision in gone
    ]:
        raise InputError(*problems)
    study.variables.filter(guess__in=gone).update(guess="")
    study.categories = categories_json(after)
    study.save(update_fields=["categories"])
    listed = ", ".join(f"{each.name} ({each.role})" for each in after)
    record(study, by, f"Changed the categories to {listed}")
