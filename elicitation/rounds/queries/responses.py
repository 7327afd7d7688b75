"""From stored revisions to each person's current answers, and a final round's comments."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from elicitation.maths.memo import memoised
from elicitation.models import Answer, Ballot, Comment, Round, Submission
from elicitation.models.prepared import many_values
from elicitation.stored import BallotSnapshot

ON_OWN_PAGE = ~Q(ballot__kind=Ballot.Kind.VOTE)
SETS_VALUE, SETS_COMMENT = (None, Answer.Change.VALUE), (None, Answer.Change.COMMENT)
ANSWERED, BLANK = Answer.Status.ANSWERED.value, Answer.Status.BLANK.value

Asked = TypeVar("Asked")


class Response(NamedTuple):
    """One person's current answer. The team's pages never receive one."""

    person: UUID  # A pseudonym.
    key: str
    status: str
    value: Any
    comment: str
    access: UUID
    given_at: datetime

    @property
    def is_answered(self) -> bool:
        return self.status == ANSWERED

    @property
    def is_settled(self) -> bool:
        return self.status != BLANK


class _Row(NamedTuple):
    pseudonym_id: UUID
    key: str
    status: str
    value: Any
    comment: str
    change: str | None
    access: UUID
    given_at: datetime
    device: UUID


def current(revisions: QuerySet[Answer]) -> list[Response]:
    return [_response(value, comment) for value, comment in _standing(revisions)]


def seen_through(
    links: Collection[UUID], revisions: QuerySet[Answer]
) -> tuple[dict[str, Response], frozenset[str]]:
    """What one person gave through these links, and the keys that they settled through others.

    An item's value and its comment may have come through different links.
    """
    own, hidden = {}, set()
    for rows in _standing(revisions):
        value, comment = (row if row and row.access in links else None for row in rows)
        if value or comment:
            response = _response(value, comment)
            own[response.key] = response
        if rows[0] and not value and rows[0].status != BLANK:
            hidden.add(rows[0].key)
    return own, frozenset(hidden)


def _response(value: _Row | None, comment: _Row | None) -> Response:
    row = value or comment
    assert row
    words = comment.comment if comment else ""
    status, given = (value.status, value.value) if value else (BLANK, None)
    return Response(row.pseudonym_id, row.key, status, given, words, row.access, row.given_at)


def _standing(revisions: QuerySet[Answer]) -> Iterator[tuple[_Row | None, _Row | None]]:
    """For each person and item, the revision whose value stands and the one whose comment does."""
    rows = list(map(_Row._make, many_values(revisions.order_by("sequence", "pk"), _Row._fields)))
    rows.sort(key=lambda row: (row.pseudonym_id.int, row.key))
    for _person_and_key, history in groupby(rows, itemgetter(0, 1)):
        value = comment = None
        for row in _as_given(list(history)):
            if row.change in SETS_COMMENT:
                comment = row
            if row.change in SETS_VALUE or _fills(row, value):
                value = row
        yield value, comment


def _fills(row: _Row, standing: _Row | None) -> bool:
    if row.change != Answer.Change.FILL:
        return False
    if standing is None or standing.status == BLANK:
        return True
    is_own_fill = standing.change == Answer.Change.FILL and standing.device == row.device
    return is_own_fill and row.status == BLANK


def _as_given(history: list[_Row]) -> list[_Row]:
    """A device's own order decides among its revisions, and the time given between devices.

    Arrival order decides nothing: a phone that was offline sends old answers last.
    """
    if len(history) == 1:
        return history
    by_device: dict[UUID, list[_Row]] = defaultdict(list)
    for row in history:
        by_device[row.device].append(row)
    # Working back from the end, take the latest of the devices' last revisions.
    queues, backwards = list(reversed(by_device.values())), []
    while queues := [queue for queue in queues if queue]:
        backwards.append(max(queues, key=lambda queue: queue[-1].given_at).pop())
    return backwards[::-1]


def on_time(round_: Round) -> QuerySet[Answer]:
    return Answer.objects.filter(ballot__round=round_, late=False)


def submitted(round_: Round) -> set[UUID]:
    submissions = Submission.objects.filter(ballot__round=round_)
    return set(submissions.values_list("pseudonym_id", flat=True))


def on_own_page(round_: Round) -> QuerySet[Answer]:
    """What was answered on the stage's answer page, as against in a workshop's votes."""
    return on_time(round_).filter(ON_OWN_PAGE)


def started(round_: Round) -> set[UUID]:
    return _people(on_own_page(round_))


@memoised
def deciding_ballots(round_: Round) -> dict[str, Ballot]:
    """By key, the latest vote that was revealed and not undone."""
    if not round_.format.has_votes:
        return {}
    revealed = round_.ballots.filter(snapshot__isnull=False, undone=False).order_by("number")
    return {key: ballot for ballot in revealed for key in ballot.figures}


def hidden_keys(round_: Round) -> set[str]:
    """The topics whose deciding vote counts, but whose figures no page may show."""
    if not (deciding := deciding_ballots(round_)):
        return set()
    take_figures = {topic.key for topic in round_.agenda.all() if not topic.choices}
    return {
        key
        for key, ballot in deciding.items()
        for shown in [BallotSnapshot.read(ballot.snapshot)]
        if key in shown.verdicts or (key in take_figures and key not in shown.summaries)
    }


@memoised
def counted_people(round_: Round) -> set[UUID]:
    return _finishers(round_) | _people(on_time(round_).filter(_deciding(round_)))


def counted_revisions(round_: Round) -> QuerySet[Answer]:
    finished = Q(pseudonym__in=_finishers(round_)) & ON_OWN_PAGE
    return on_time(round_).filter(finished | _deciding(round_))


@memoised
def counted(round_: Round) -> list[Response]:
    """Everything that a final round's figures rest on, including blanks with a comment."""
    return current(counted_revisions(round_))


def latest_counted(
    rounds: Iterable[Round], asked: Mapping[str, Asked]
) -> list[tuple[Asked, Response, Round]]:
    """Each person's latest answer to each thing asked, which several keys may stand for.

    A later "outside my expertise" takes an earlier answer back.
    """
    latest = {
        (asked[said.key], said.person): (asked[said.key], said, round_)
        for round_ in rounds
        for said in current(counted_revisions(round_).filter(key__in=asked))
        if said.is_settled
    }
    return [(what, said, round_) for what, said, round_ in latest.values() if said.is_answered]


@memoised
def _finishers(round_: Round) -> set[UUID]:
    return submitted(round_) | (started(round_) if round_.counts_unsubmitted else set())


@memoised
def _deciding(round_: Round) -> Q:
    deciding = {(ballot.pk, key) for key, ballot in deciding_ballots(round_).items()}
    cast = on_time(round_).filter(ballot__in={ballot for ballot, key in deciding})
    votes = cast.values_list("pk", "ballot", "key")
    return Q(pk__in=[pk for pk, ballot, key in votes if (ballot, key) in deciding])


def _people(revisions: QuerySet[Answer]) -> set[UUID]:
    return set(revisions.values_list("pseudonym_id", flat=True).distinct())


def gather_comments(round_: Round) -> None:
    revisions = counted_revisions(round_)
    commented = revisions.exclude(comment="").values("key")
    labels = dict(round_.items.filter(key__in=commented).values_list("key", "label"))
    comments = [
        # A suggestion's key was made by its author's device, so it is not stored.
        Comment(round=round_, key=r.key, label=labels[r.key], text=r.comment)
        if r.key in labels
        else Comment(round=round_, label=_("A suggestion"), text=r.comment)
        for r in current(revisions.filter(key__in=commented))
        if r.comment
    ]
    Comment.objects.bulk_create(sorted(comments, key=lambda comment: comment.id))


def comments_by_key(round_: Round) -> dict[str, list[str]]:
    found = defaultdict(list)
    for comment in round_.comments.exclude(text=""):
        found[comment.key].append(comment.shown)
    return dict(found)
