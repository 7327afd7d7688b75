"""Frozen outcomes, and the team's overrides of computed results."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Outcome, Override, Study, User


def current_outcome(study: Study, stage: str) -> Outcome | None:
    return study.outcomes.filter(stage=stage).order_by("pk").last()


def is_stale(outcome: Outcome) -> bool:
    """Whether the earlier stage hands on something other than what this was based on."""
    earlier = outcome.based_on
    if earlier is None:
        return False
    current = current_outcome(outcome.study, earlier.stage) or earlier
    return current.data != earlier.data or is_stale(current)


@transaction.atomic
def freeze_outcome(
    *, study: Study, stage: str, data: dict[str, Any], based_on: Outcome | None, by: User
) -> Outcome:
    """Freezing the same thing again changes nothing, so it makes nothing stale."""
    study.lock()
    last = current_outcome(study, stage)
    if last and (last.data, last.based_on) == (data, based_on):
        return last
    record(study, by, f"Confirmed what goes forward from the {stage} stage")
    return Outcome.objects.create(study=study, stage=stage, data=data, based_on=based_on)


@transaction.atomic
def override(
    *, study: Study, stage: str, key: str, label: str, decision: str, reason: str, by: User
) -> Override:
    """A blank decision goes back to the computed result."""
    if not reason.strip():
        raise InputError(_("%(label)s: give a reason for overruling.") % {"label": label})
    record(study, by, f"Overruled {label}: {decision or 'back to the computed result'}")
    return Override.objects.create(
        study=study, stage=stage, key=key, decision=decision, reason=reason.strip(), user=by
    )


def current_overrides(study: Study, stage: str) -> dict[str, Override]:
    latest = {row.key: row for row in study.overrides.filter(stage=stage).order_by("pk")}
    return {key: row for key, row in latest.items() if row.decision}
