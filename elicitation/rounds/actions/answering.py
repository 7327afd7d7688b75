"""A panellist's actions on a round."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Answer, Assignment, Ballot, Item, Panellist, Round, Submission
from elicitation.models.prepared import PreparedQuery, insert_new
from elicitation.models.round import State
from elicitation.people.panel.access import SignedInPanellist
from elicitation.rounds.queries import responses
from elicitation.rounds.queries.sheet import AnswerSheet
from elicitation.rounds.stage import Stage, stage_of, stages
from elicitation.stored import VALIDATORS_ONLY

MAX_COMMENT = 2000
YEAR_MS = 365 * 24 * 3600 * 1000
_BALLOTS = PreparedQuery(Ballot.objects.all())


@dataclass(frozen=True)
class Revision:
    """An answer as a device sends it."""

    id: UUID
    device: UUID
    sequence: int
    key: str
    status: str = Answer.Status.ANSWERED
    value: Any = None
    comment: str = ""
    change: str | None = None  # See `Answer.Change`.
    age_ms: int = 0  # How long it waited. A device's clock may be wrong, but keeps time.


class SaveResult(StrEnum):
    SAVED = "saved"
    LATE = "late"
    REFUSED = "refused"


@dataclass(frozen=True)
class Receipt:
    id: UUID
    fate: SaveResult
    message: str = ""


def rounds_visible_to(panellist: Panellist) -> QuerySet[Round]:
    return _visible(panellist).query.order_by("number")


def visible_round(panellist: Panellist, round_id: int) -> Round | None:
    if round_id >= 2**63:  # SQLite cannot even compare a number so large.
        return None
    return next(iter(_visible(panellist).among("id", [round_id])), None)


def _visible(panellist: Panellist) -> PreparedQuery[Round]:
    theirs = tuple(key for key, stage in stages().items() if panellist.role in stage.roles)
    return _rounds_for(panellist.study_id, panellist.role, theirs)


@lru_cache
def _rounds_for(study_id: int, role: str, theirs: tuple[str, ...]) -> PreparedQuery[Round]:
    rounds = Round.objects.filter(study_id=study_id, stage__in=theirs)
    if role != Panellist.Role.VALIDATOR:
        rounds = rounds.exclude(VALIDATORS_ONLY)
    return PreparedQuery(rounds.exclude(state=State.DRAFT))


def sheet_for(
    visitor: SignedInPanellist, round_: Round, ballot: Ballot | None = None
) -> AnswerSheet:
    person, read_at = visitor.panellist.pseudonym_id, timezone.now()
    theirs = _revisions(round_, ballot).filter(pseudonym=person)
    own, hidden = responses.seen_through(visitor.may_see, theirs)
    items = stage_of(round_).items_for(round_, person)
    # If each person has their own questions, those alone would identify them in an export.
    is_partial = bool(hidden) and Assignment.objects.filter(item__round=round_).exists()
    return AnswerSheet(
        round=round_,
        person=person,
        items=[item for item in items if item.key not in hidden] if is_partial else items,
        own=own,
        hidden=frozenset() if is_partial else hidden,
        is_partial=is_partial,
        submitted=Submission.objects.filter(ballot__round=round_, pseudonym=person).exists(),
        read_at=read_at,
    )


@transaction.atomic
def save_answers(
    *,
    visitor: SignedInPanellist,
    round_: Round,
    revisions: Sequence[Revision],
    vote: int | None = None,
) -> list[Receipt]:
    """Each revision stands alone, so that a bad one cannot hold up a device's queue.

    `vote` is the number of a workshop's ballot, so that a late answer never lands in the next.
    """
    _lock(round_, visitor)
    ballot, person, now = ballot_for(round_, vote), visitor.panellist.pseudonym_id, timezone.now()
    if ballot is None:
        return [Receipt(r.id, SaveResult.REFUSED, _("No vote on this is open.")) for r in revisions]
    was_late: dict[UUID, bool] = {}
    if not ballot.is_open:  # What came in time stays saved, however often it is sent again.
        stored = Answer.objects.filter(pseudonym=person, uuid__in=[r.id for r in revisions])
        was_late.update(stored.values_list("uuid", "late"))
    stage = stage_of(round_)
    items = stage.items_keyed(round_, person, {r.key for r in revisions})
    choices = {}
    if ballot.kind != Ballot.Kind.QUESTIONNAIRE:  # Items cannot be added during a workshop.
        allowed = set(ballot.keys if ballot.is_vote else round_.items.values_list("key", flat=True))
        items = {key: item for key, item in items.items() if key in allowed}
        choices = {topic.key: topic.values for topic in round_.agenda.filter(key__in=ballot.keys)}
    rows, receipts = [], []
    for revision in revisions:
        if revision.id not in was_late:
            try:
                value = _cleaned(stage, round_, items.get(revision.key), revision, choices)
            except InputError as error:
                receipts.append(Receipt(revision.id, SaveResult.REFUSED, str(error)))
                continue
            was_late[revision.id] = not ballot.is_open
            rows.append(
                {
                    "key": revision.key,
                    "status": revision.status,
                    "value": value,
                    "comment": revision.comment.strip(),
                    "change": revision.change,
                    "uuid": revision.id,
                    "device": revision.device,
                    "sequence": revision.sequence,
                    "given_at": now - timedelta(milliseconds=min(max(revision.age_ms, 0), YEAR_MS)),
                }
            )
        if was_late[revision.id] and not ballot.is_open:
            item = items.get(revision.key)
            message = _("%s: it arrived after closing.") % (item.label if item else revision.key)
            receipts.append(Receipt(revision.id, SaveResult.LATE, message))
        else:
            receipts.append(Receipt(revision.id, SaveResult.SAVED))
    shared = {"ballot": ballot.pk, "pseudonym": person, "access": visitor.access}
    insert_new(Answer, rows, late=not ballot.is_open, **shared)  # A repeat changes nothing.
    return receipts


@transaction.atomic
def submit(*, visitor: SignedInPanellist, round_: Round, is_checked: bool = False) -> None:
    """`is_checked` is for a full booklet, whose questions need not be those on their screen."""
    _lock(round_, visitor)
    ballot = ballot_for(round_, None)
    if ballot is None:
        raise InputError(_("Votes in a workshop need no submitting."))
    if not ballot.is_open:
        raise InputError(_("This round has closed. The answers that you saved are kept."))
    if not is_checked and (missing := stage_of(round_).missing(sheet_for(visitor, round_))):
        raise InputError(*(f"{line.label}: {line.text}" for line in missing))
    Submission.objects.get_or_create(ballot=ballot, pseudonym_id=visitor.panellist.pseudonym_id)


def ballot_for(round_: Round, vote: int | None) -> Ballot | None:
    if vote:
        return next(iter(_BALLOTS.among("number", [vote], round_id=round_.pk)), None)
    return next((b for b in _BALLOTS.among("round_id", [round_.pk]) if not b.is_vote), None)


def _revisions(round_: Round, ballot: Ballot | None) -> QuerySet[Answer]:
    if ballot:
        return ballot.answers.filter(late=False)
    if round_.is_voting:
        return responses.on_time(round_).filter(ballot__undone=False)
    return responses.on_own_page(round_)


def _lock(round_: Round, visitor: SignedInPanellist) -> None:
    """In SQL, because every save runs it and building a query costs more than running it."""
    with connection.cursor() as cursor:
        if connection.features.has_select_for_update:
            cursor.execute("SELECT 1 FROM elicitation_round WHERE id = %s FOR SHARE", [round_.pk])
        cursor.execute(
            "SELECT 1 FROM elicitation_panellist WHERE pseudonym_id = %s",
            [visitor.panellist.pseudonym_id.hex],
        )
        if cursor.fetchone() is None:
            raise PermissionDenied  # They were erased, or the study sealed, while this waited.


def _cleaned(
    stage: Stage,
    round_: Round,
    item: Item | None,
    revision: Revision,
    choices: dict[str, list[Any]],
) -> Any:
    if item is None:
        raise InputError(_("This round does not ask you “%(key)s”.") % {"key": revision.key})
    try:
        if len(revision.comment) > MAX_COMMENT:
            raise InputError(_("a comment holds %(most)s characters.") % {"most": MAX_COMMENT})
        if revision.status != Answer.Status.ANSWERED:
            return None
        if choices.get(item.key) and revision.value not in choices[item.key]:
            raise InputError(_("that is not one of this vote's choices."))
        return stage.clean(round_, item, revision.value)
    except InputError as error:
        raise InputError(*(f"{item.label}: {problem}" for problem in error.problems)) from None


def count_kept_aside(panellist: Panellist, round_: Round) -> int:
    """How many items they answered after the round last closed."""
    if round_.state == State.OPEN:
        return 0
    late = Answer.objects.filter(ballot__round=round_, pseudonym=panellist.pseudonym_id, late=True)
    counted = responses.on_time(round_).filter(pseudonym=panellist.pseudonym_id)
    admitted = counted.filter(device=OuterRef("device"), sequence=OuterRef("sequence"))
    return late.exclude(Exists(admitted)).values("key").distinct().count()
