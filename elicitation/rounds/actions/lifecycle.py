"""The team's actions on a round."""

import uuid
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.jobs import enqueue
from elicitation.models import Answer, Ballot, Item, Job, Round, Study, User
from elicitation.models.round import UNFINISHED, State
from elicitation.people.panel.groups import freeze_groups
from elicitation.rounds.queries.responses import counted_people, gather_comments
from elicitation.rounds.stage import stage_of, stages


@transaction.atomic
def draft_round(*, study: Study, stage: str, by: User) -> Round:
    study.lock_active()
    rounds = study.rounds.filter(stage=stage)
    if under_way := rounds.filter(state__in=UNFINISHED).first():
        return under_way
    stages()[stage].plan(study)  # Refuses if there is nothing to ask yet.
    number = (rounds.aggregate(last=Max("number"))["last"] or 0) + 1
    round_ = Round.objects.create(study=study, stage=stage, number=number)
    _record(round_, by, "Drafted")
    return round_


@transaction.atomic
def discard_draft(*, round_: Round, by: User) -> None:
    lock(round_)
    if round_.state != State.DRAFT:
        raise InputError(_("Round %(number)s has already opened.") % {"number": round_.number})
    _record(round_, by, "Discarded the draft of")
    round_.delete()


@transaction.atomic
def open_round(*, round_: Round, by: User) -> None:
    round_.study.lock_active()
    lock(round_)
    is_draft = round_.state == State.DRAFT
    if round_.deadline and round_.deadline <= timezone.now():
        round_.deadline = None  # Or it would close again at once.
    round_.move_to(State.OPEN)
    if is_draft:
        _freeze_questions(round_)
    else:
        round_.ballots.exclude(kind=Ballot.Kind.VOTE).update(is_open=True)
        _admit_late_answers(round_)
    _record(round_, by, "Opened" if is_draft else "Reopened")


@transaction.atomic
def set_deadline(*, round_: Round, deadline: datetime | None, by: User) -> None:
    lock(round_)
    if deadline == round_.deadline:
        return
    if not round_.format.is_self_paced:
        raise InputError(_("A workshop has no deadline."))
    if round_.state not in UNFINISHED:
        raise InputError(_("Round %(number)s has ended.") % {"number": round_.number})
    if deadline and deadline <= timezone.now():
        raise InputError(_("The deadline has already passed. Choose a later day."))
    round_.deadline = deadline
    round_.save()
    _record(round_, by, f"Set the deadline to {deadline.date() if deadline else 'none'} for")


def close_overdue_rounds() -> None:
    for round_ in Round.objects.filter(state=State.OPEN, deadline__lte=timezone.now()):
        with transaction.atomic():
            lock(round_)
            if round_.state == State.OPEN and round_.deadline and round_.deadline <= timezone.now():
                close_round(round_=round_, by=None)


@transaction.atomic
def close_round(*, round_: Round, by: User | None, count_unsubmitted: bool = False) -> None:
    """The choice about unsubmitted work can still be changed when the round is made final."""
    lock(round_)
    if round_.ballots.filter(kind=Ballot.Kind.VOTE, is_open=True).exists():
        raise InputError(_("A vote is open. Close it or undo it first."))
    round_.counts_unsubmitted = count_unsubmitted
    round_.closed_at = timezone.now()
    round_.move_to(State.CLOSED)
    round_.ballots.update(is_open=False)
    _record(round_, by, "Closed")


@transaction.atomic
def finalise_round(*, round_: Round, by: User, count_unsubmitted: bool = False) -> Job:
    lock(round_)
    round_.counts_unsubmitted = count_unsubmitted
    round_.panel_size = stage_of(round_).panel_size(round_)
    round_.move_to(State.FINAL)
    if (count := len(counted_people(round_))) < round_.smallest_group:
        problem = _(
            "Round %(number)s has answers that count from %(count)s of the panel, and needs "
            "%(needed)s, so that the figures point at nobody."
        ) % {"number": round_.number, "count": count, "needed": round_.smallest_group}
        remedy = _(
            "Reopen it and chase or invite people, cancel it, or take back invitations that "
            "were never used."
        )
        raise InputError(problem if round_.study.sealed_at else f"{problem} {remedy}")
    _record(round_, by, "Made final, with unsubmitted work," if count_unsubmitted else "Made final")
    if not round_.study.sealed_at:  # Sealing has frozen them already.
        freeze_groups(round_, counted_people(round_))
    gather_comments(round_)
    queue = stage_of(round_).summary_queue
    return enqueue(round_.study, "summarise_round", queue=queue, round_id=round_.pk)


@transaction.atomic
def cancel_round(*, round_: Round, by: User) -> None:
    lock(round_)
    round_.move_to(State.CANCELLED)
    _record(round_, by, "Cancelled")


@transaction.atomic
def redact_comments(*, round_: Round, texts: Mapping[str, str], by: User) -> None:
    """`texts` is by a comment's id. A blank one withholds the comment."""
    lock(round_)
    for comment in round_.comments.all():
        text = texts.get(str(comment.pk), comment.text).replace("\r\n", "\n").strip()
        if text != comment.text:
            comment.text, comment.redacted = text, True
            comment.save()
            _record(round_, by, f"Redacted a comment on {comment.label} in")


@transaction.atomic
def release_round(*, round_: Round, by: User) -> None:
    lock(round_)
    if round_.state == State.FINAL and round_.snapshot is None:
        raise InputError(_("The results are still being worked out."))
    round_.move_to(State.RELEASED)
    _record(round_, by, "Released")


def lock(round_: Round) -> None:
    """Saving an answer locks the round too, so none can slip in after it closes."""
    round_.study.lock()
    vars(round_).pop("snapshot", None)  # A deferred field would keep its old value.
    round_.refresh_from_db(from_queryset=Round.objects.select_for_update(no_key=True))


def _freeze_questions(round_: Round) -> None:
    stage = stage_of(round_)
    if not stage.people(round_).exists():
        raise InputError(_("Invite the panel before you open a round."))
    plan = stage.plan(round_.study)
    round_.settings, round_.context = asdict(round_.study.method) | plan.settings, plan.context
    round_.opened_at = timezone.now()
    if round_.format.has_votes:  # Votes are judged before the round is final.
        round_.panel_size = stage.panel_size(round_)
    round_.save()
    for item in plan.items:
        item.round = round_
    Item.objects.bulk_create(plan.items)
    if round_.format.has_votes:
        stage.freeze_agenda(round_)
    else:
        Ballot.objects.create(round=round_)
    joined = stage.people(round_).exclude(joined_at=None).order_by("pseudonym_id")
    stage.assign(round_, list(joined.values_list("pseudonym_id", flat=True)))


def _admit_late_answers(round_: Round) -> None:
    """What came while the round was closed is late no longer. The late rows stay as they are."""
    answers = Answer.objects.filter(ballot__round=round_, late=True)
    late = list(answers.exclude(ballot__kind=Ballot.Kind.VOTE))
    for answer in late:
        answer.pk, answer.late, answer.uuid = None, False, uuid.uuid5(answer.uuid, "reopened")
    Answer.objects.bulk_create(late, ignore_conflicts=True)


def _record(round_: Round, by: User | None, verb: str) -> None:
    record(round_.study, by, f"{verb} round {round_.number} of the {round_.stage} stage")
