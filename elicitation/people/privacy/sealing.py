"""Sealing a study: its names go, and so does every trace of whose answers were whose."""

import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import (
    Answer,
    Assignment,
    Attendance,
    Job,
    Panellist,
    Study,
    Submission,
    User,
)
from elicitation.models.round import State
from elicitation.people.panel.demographics import described
from elicitation.people.panel.groups import freeze_groups
from elicitation.people.traces import clear_traces_on_commit

LONGEST_JOB = timedelta(hours=6)  # An older one is stuck, and must not keep the names for ever.


def has_work_in_hand(study: Study) -> bool:
    """A job reads answers in several queries, between which they must not move.

    The rows stay locked, so that a stuck job cannot start while the study is being sealed.
    """
    pending = study.jobs.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
    asked = pending.select_for_update(no_key=True).values_list("created_at", flat=True)
    return any(at > timezone.now() - LONGEST_JOB for at in asked)


@transaction.atomic
def seal(*, study: Study, by: User | None) -> None:
    study.lock_unsealed()
    # Saving an answer takes the same locks, so no answer can be saved during this.
    rounds = list(study.rounds.select_for_update(no_key=True).defer("context"))
    if any(round_.state == State.OPEN for round_ in rounds):
        raise InputError(_("A round is open. Close it before you seal the study."))
    if has_work_in_hand(study):
        raise InputError(_("A calculation is under way. Seal the study when it has finished."))
    study.rounds.filter(state=State.DRAFT).delete()
    study.sealed_panel = described(study)
    study.sealed_at, study.open_token = timezone.now(), ""
    study.save(update_fields=["sealed_panel", "sealed_at", "open_token"])
    for round_ in study.rounds.filter(state=State.CLOSED):  # It can still be made final.
        answers = Answer.objects.filter(ballot__round=round_, late=False)
        freeze_groups(round_, set(answers.values_list("pseudonym", flat=True)))
    _blank_the_panel(study)
    _hide_order_and_time(study)
    record(study, by, "Sealed the study")
    clear_traces_on_commit()


def _blank_the_panel(study: Study) -> None:
    """Rows stay, so that the counts of who was asked and who came do not change."""
    for relation in Panellist._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ForeignObjectRel) and relation.related_model != Attendance:
            kept: Any = relation.related_model  # What any stage keeps under their name.
            kept.objects.filter(**{f"{relation.field.name}__study": study}).delete()
    for person in study.panellists.all():
        person.blank()


def _hide_order_and_time(study: Study) -> None:
    """The team saw who was invited first and who finished when, so rows must not say the same."""
    Assignment.objects.filter(pseudonym__study=study).delete()
    _store_again(study.pseudonyms.all(), list(study.pseudonyms.order_by("pk")))
    submissions = Submission.objects.filter(pseudonym__study=study)
    _store_again(submissions, list(submissions.order_by("pseudonym", "ballot")))
    for round_ in study.rounds.defer("context"):
        stored = Answer.objects.filter(ballot__round=round_)
        answers = list(stored.order_by("pseudonym", "pk"))
        for _person, own in groupby(answers, key=lambda answer: answer.pseudonym_id):
            _disguise(list(own), round_.opened_at or study.created_at)
        _store_again(stored, answers)


def _disguise(own: Sequence[Answer], opened: datetime) -> None:
    """One person now begins as the round opens. The order of their answers, and the gaps, stay.

    A browser has one id in every study, and takes its sequence numbers from its clock.
    """
    began, access = min(answer.given_at for answer in own), uuid.uuid4()
    devices = {answer.device: uuid.uuid4() for answer in own}
    places = {number: place for place, number in enumerate(sorted({a.sequence for a in own}))}
    for answer in own:
        answer.given_at, answer.access = opened + (answer.given_at - began), access
        answer.device, answer.sequence = devices[answer.device], places[answer.sequence]


def _store_again(stored: Any, rows: Sequence[models.Model]) -> None:
    """In the order given. Nothing cascades: foreign keys are checked when the transaction ends."""
    stored._raw_delete(stored.db)
    for row in rows:
        if isinstance(row.pk, int):
            row.pk = None
    stored.model.objects.bulk_create(rows, batch_size=1000)
