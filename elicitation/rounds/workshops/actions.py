"""The facilitator's moves. A workshop opens, closes and becomes final as any round does."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import AgendaItem, Ballot, Event, Round, Study, User, Workshop
from elicitation.models.round import State
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops.agenda import still_to_do, workshop_stage
from elicitation.rounds.workshops.room import log, moving, named, require_no_ballot, topics_keyed
from elicitation.rounds.workshops.timing import (
    MINUTES_TO_OPEN,
    MOST_TOGETHER,
    USUAL_MINUTES,
    discussions,
)
from elicitation.rounds.workshops.votes import decided, snapshot_of

Kind = Event.Kind


@transaction.atomic
def draft_workshop(*, study: Study, stage: str, by: User) -> Round:
    """A draft that is waiting becomes the workshop."""
    round_ = workshop_stage(Round(stage=stage)).draft_for_workshop(study, by)
    if round_.is_workshop:
        return round_
    if round_.state != State.DRAFT:
        raise InputError(_("Finish round %(number)s first.") % {"number": round_.number})
    if not stage_of(round_).finished_rounds(study).exists():
        raise InputError(_("A workshop's agenda comes from a finished round. Run one first."))
    workshop_stage(round_).proposed_agenda(round_)  # Refuses if there is nothing to discuss.
    round_.is_workshop, round_.deadline = True, None
    round_.minutes_available = USUAL_MINUTES
    round_.save(update_fields=["is_workshop", "deadline", "minutes_available"])
    record(study, by, f"Made round {round_.number} of the {stage} stage a workshop")
    return round_


def go_to(*, round_: Round, keys: Sequence[str], by: User, version: int | None = None) -> None:
    """Put one topic, or several related ones, before the room."""
    with moving(round_, version) as room:
        require_no_ballot(round_)
        _show(room, topics_keyed(round_, keys), by)


def go_on(*, round_: Round, by: User, version: int | None = None) -> None:
    with moving(round_, version) as room:
        require_no_ballot(round_)
        _show_next(room, by)


def set_aside(*, round_: Round, park: bool, by: User, version: int | None = None) -> None:
    """Skip the topics before the room, or park them until the rest are done."""
    with moving(round_, version) as room:
        require_no_ballot(round_)
        topics = topics_keyed(round_, room.keys)
        kind, verb = (Kind.PARKED, _("Parked")) if park else (Kind.SKIPPED, _("Skipped"))
        round_.agenda.filter(key__in=room.keys).update(aside=kind)
        log(room, by, kind, f"{verb}: {named(topics)}")
        _show_next(room, by)


def open_vote(
    *, round_: Round, by: User, keys: Sequence[str] = (), version: int | None = None
) -> Ballot:
    """On those topics, or else on the ones before the room. A re-vote is the same move."""
    with moving(round_, version) as room:
        require_no_ballot(round_)
        topics = topics_keyed(round_, keys or room.keys)
        _show(room, topics, by)
        round_.agenda.filter(key__in=room.keys).update(aside="")
        ballot = round_.ballots.create(
            number=round_.ballots.count() + 1, kind=Ballot.Kind.VOTE, keys=room.keys
        )
        log(room, by, Kind.VOTE_OPENED, f"{_('Opened a vote')}: {named(topics)}", ballot)
    return ballot


def close_vote(*, round_: Round, by: User, version: int | None = None) -> Ballot:
    """Close it for good, and reveal the figures that can be shown."""
    with moving(round_, version) as room:
        ballot = round_.ballots.filter(kind=Ballot.Kind.VOTE, is_open=True).first()
        if ballot is None:
            raise InputError(_("No vote is open."))
        round_.panel_size = stage_of(round_).panel_size(round_)
        round_.save(update_fields=["panel_size"])
        ballot.is_open, ballot.snapshot = False, snapshot_of(ballot)
        ballot.save(update_fields=["is_open", "snapshot"])
        room.timer_ends_at, room.shows_picture = None, False
        topics = topics_keyed(round_, ballot.keys)
        log(room, by, Kind.REVEALED, f"{_('Closed the vote')}: {named(topics)}", ballot)
    return ballot


def last_undoable(round_: Round) -> Event | None:
    """A vote that is open comes before anything else."""
    moves = _moves_in_force(round_)
    return moves.filter(ballot__is_open=True).first() or moves.last()


def last_redoable(round_: Round) -> Event | None:
    """The move that was undone last, unless the room has since dealt with its topics afresh."""
    moves = list(_moves_in_force(round_))
    undoings = round_.events.filter(reverses__undone=True).select_related("reverses")
    for undoing in undoings.reverse():
        move = undoing.reverses
        if move and not any(m.pk > move.pk and set(m.keys) & set(move.keys) for m in moves):
            return move
    return None


def undo(*, round_: Round, by: User, version: int | None = None) -> None:
    """Take back the last vote, skip or park, and return to its topics."""
    with moving(round_, version) as room:
        move = last_undoable(round_)
        if move is None:
            raise InputError(_("There is nothing to undo."))
        _set_undone(room, move, True)
        require_no_ballot(round_)
        log(room, by, Kind.UNDONE, _("Undid %s") % described(move), reverses=move)


def redo(*, round_: Round, by: User, version: int | None = None) -> None:
    """Put back what was undone. A vote that was undone while open opens again, with its answers."""
    with moving(round_, version) as room:
        require_no_ballot(round_)
        move = last_redoable(round_)
        if move is None:
            raise InputError(_("There is nothing to redo."))
        _set_undone(room, move, False)
        log(room, by, Kind.REDONE, _("Redid %s") % described(move))


def described(move: Event) -> str:
    """Such as: the vote on “Age”. A re-vote has the number that the minutes give it."""
    revealed = move.round.events.filter(kind=Kind.REVEALED, ballot__lt=move.ballot_id or 0)
    number = 1 + sum(
        bool(set(keys) & set(move.keys)) for keys in revealed.values_list("keys", flat=True)
    )
    words = {
        Kind.VOTE_OPENED: _("vote %(number)s on “%(topics)s”")
        if number > 1
        else _("the vote on “%(topics)s”"),
        Kind.SKIPPED: _("the skipping of “%(topics)s”"),
        Kind.PARKED: _("the parking of “%(topics)s”"),
    }
    topics = Truncator(named(topics_keyed(move.round, move.keys))).chars(120)
    return words[Kind(move.kind)] % {"number": number, "topics": topics}


def _moves_in_force(round_: Round) -> QuerySet[Event]:
    kinds = [Kind.VOTE_OPENED, Kind.SKIPPED, Kind.PARKED]
    return round_.events.filter(kind__in=kinds, undone=False)


def _set_undone(room: Workshop, move: Event, undone: bool) -> None:
    round_ = room.round
    if ballot := move.ballot:
        ballot.undone, ballot.is_open = undone, not undone and ballot.snapshot is None
        ballot.save(update_fields=["undone", "is_open"])
        ballot.events.update(undone=undone)
    else:
        round_.events.filter(pk=move.pk).update(undone=undone)
    last_move = {key: each.kind for each in _moves_in_force(round_) for key in each.keys}
    for key in move.keys:
        kind = last_move.get(key)
        round_.agenda.filter(key=key).update(aside=kind if kind in AgendaItem.Aside.values else "")
    room.keys, room.shows_picture, room.timer_ends_at = move.keys, False, None


def open_closing(*, round_: Round, by: User, version: int | None = None) -> Ballot:
    with moving(round_, version) as room:
        stage = workshop_stage(round_)
        if not stage.closing_task:
            raise InputError(_("This workshop has no closing ballot."))
        require_no_ballot(round_)
        _keep_time(room)
        stage.prepare_closing(round_, decided(round_))
        ballot = round_.ballots.create(number=round_.ballots.count() + 1, kind=Ballot.Kind.CLOSING)
        room.keys, room.shows_picture, room.timer_ends_at = [], False, None
        log(room, by, Kind.CLOSING, f"{_('Opened')}: {stage.closing_task}", ballot)
    return ballot


def _keep_time(room: Workshop) -> None:
    """If nobody started the clock, the opening is taken to have lasted its allowance."""
    room.started_at = room.started_at or timezone.now() - timedelta(minutes=MINUTES_TO_OPEN)


def _show_next(room: Workshop, by: User) -> None:
    others = [topic for topic in still_to_do(room.round) if topic.key not in room.keys]
    _show(room, discussions(others)[0] if others else [], by)


def _show(room: Workshop, topics: Sequence[AgendaItem], by: User) -> None:
    if len(topics) > MOST_TOGETHER:
        raise InputError(_("At most %(most)s topics can share a vote.") % {"most": MOST_TOGETHER})
    if len({topic.group or topic.key for topic in topics}) > 1:
        raise InputError(_("Only related topics can share a vote."))
    room.shows_picture = False
    if (keys := [topic.key for topic in topics]) != room.keys:
        room.keys, room.timer_ends_at = keys, None
        if topics:
            _keep_time(room)
            room.round.agenda.filter(key__in=keys, aside=AgendaItem.Aside.NO_TIME).update(aside="")
            log(room, by, Kind.DISCUSSED, f"{_('Turned to')}: {named(topics)}")
