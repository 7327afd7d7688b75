"""The last day on which a study may hold anything about a named person or a patient."""

from contextlib import suppress
from datetime import date

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Study, User
from elicitation.models.round import State
from elicitation.models.study import GRACE
from elicitation.people.privacy.sealing import has_work_in_hand, seal
from elicitation.people.traces import clear_traces_on_commit
from elicitation.registry import plugins
from elicitation.rounds.actions import lifecycle


@transaction.atomic
def set_retention_date(*, study: Study, day: date | None, by: User) -> None:
    study.lock()
    if day and day <= timezone.localdate():
        raise InputError(_("Choose a day after today. To remove the names now, seal the study."))
    _update(study, keep_until=day, warned_on=timezone.localdate(), overdue_since=None)
    record(study, by, f"Set the retention date to {day}" if day else "Removed the retention date")


def keep_retention_dates() -> None:
    for study in Study.objects.exclude(keep_until=None):
        if study.expires_soon or study.overdue_since:
            with suppress(InputError), study.locked():  # It may be deleted meanwhile.
                _keep_date(study)


def erase_now(*, study: Study, by: User) -> None:
    """An owner confirms that a retention date which passed with no warning is real."""
    with study.locked():
        if not study.overdue_since:
            raise InputError(_("The retention date has not passed."))
        if not _expire(study, by):
            raise InputError(_("A calculation is under way. Try again when it has finished."))


def _keep_date(study: Study) -> None:
    """Erasure cannot be undone, so a clock that jumps past the date must not cause it at once."""
    now, today, day = timezone.now(), timezone.localdate(), study.keep_until
    if day is None:
        return
    if today <= day:
        if study.overdue_since or study.warned_on != today:
            _update(study, warned_on=today, overdue_since=None)
    elif study.warned_on and day - study.warned_on < GRACE:
        _expire(study, None)
    elif not study.overdue_since or study.overdue_since > now:
        _close_rounds(study)
        _update(study, overdue_since=now)
        record(study, None, f"Closed the study: its retention date, {day}, came without warning")
    elif now - study.overdue_since >= GRACE:
        _expire(study, None)


def _close_rounds(study: Study) -> None:
    """A round that this closes can still be made final."""
    for round_ in study.rounds.filter(state=State.OPEN):
        lifecycle.lock(round_)
        round_.ballots.update(is_open=False)  # A vote that was left open never counts.
        lifecycle.close_round(round_=round_, by=None)


def _expire(study: Study, by: User | None) -> bool:
    """False if it must wait for a calculation."""
    _close_rounds(study)
    if has_work_in_hand(study):
        return False
    if not study.sealed_at:
        seal(study=study, by=by)
    for delete in (delete for each in plugins() for delete in each.on_retention_date):
        delete(study)
    record(study, by, f"The retention date, {study.keep_until}, has passed")
    _update(study, keep_until=None, warned_on=None, overdue_since=None)
    clear_traces_on_commit()
    return True


def _update(study: Study, **fields: date | None) -> None:
    for name, value in fields.items():
        setattr(study, name, value)
    study.save(update_fields=list(fields))
