"""From a vote's answers to a verdict, with its counts where they point at nobody."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy

from elicitation.models import AgendaItem, Ballot, Round
from elicitation.rounds.queries import responses
from elicitation.rounds.queries.responses import Response
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.stage import Counts, FigureStage, Vote
from elicitation.stored import BallotSnapshot

FEW = 2  # Figures about so few people would reveal their own votes.
WHY_HIDDEN = gettext_lazy(
    "The vote counts. Its figures are hidden, as they could point at someone."
)


@dataclass(frozen=True)
class Poll:
    voters: frozenset[UUID]
    counts: Counts
    figures: Mapping[UUID, object] = field(default_factory=dict)  # Each voter's best, if any.


def votes_in(ballot: Ballot) -> dict[str, Vote]:
    """By topic. One that too few voted on is absent."""
    shown = BallotSnapshot.read(ballot.snapshot or {})
    return {
        key: Vote(tuple(counts), shown.verdicts.get(key, ""), shown.summaries.get(key))
        for key, counts in shown.counts.items()
    }


def decided(round_: Round) -> dict[str, Vote]:
    """Each topic's deciding vote."""
    return {
        key: votes_in(ballot)[key] for key, ballot in responses.deciding_ballots(round_).items()
    }


def hidden_verdicts(round_: Round) -> dict[str, str]:
    """The verdict's code, for each topic whose deciding vote has hidden counts."""
    return {key: vote.code for key, vote in decided(round_).items() if vote.code}


def is_hidden(topic: AgendaItem, vote: Vote) -> bool:
    return bool(vote.code) if topic.choices else vote.summary is None


def turnout(ballot: Ballot) -> int:
    """How many have voted on all of it."""
    if not ballot.is_vote:
        return ballot.submissions.count()
    settled: dict[UUID, int] = defaultdict(int)
    for response in _cast(ballot):
        settled[response.person] += response.is_settled
    return sum(count == len(ballot.keys) for count in settled.values())


def snapshot_of(ballot: Ballot) -> dict[str, Any]:
    """Counts that could point at someone are not stored: their verdict stands in for them.

    Figures that could are not summarised.
    """
    round_, cast = ballot.round, _cast(ballot)
    stage = workshop_stage(round_)
    topics = list(round_.agenda.filter(key__in=ballot.keys))
    shown = list(_already_shown(round_, topics))
    counts: dict[str, Counts] = {}
    verdicts, summaries = {}, {}
    for topic in topics:
        poll = _poll(topic, cast)
        if len(poll.voters) < round_.fewest_counted:
            continue
        counts[topic.key] = poll.counts
        is_hidden = len(poll.voters) < round_.smallest_group or any(
            can_be_subtracted(poll, earlier) for key, earlier in shown if key == topic.key
        )
        if isinstance(stage, FigureStage):
            if not is_hidden:
                values = list(_given(topic, cast).values())
                summaries[topic.key] = stage.summarise_vote(round_, topic.key, values)
        elif is_hidden:
            verdict = stage.judge(round_, poll.counts, topic.before)
            counts[topic.key], verdicts[topic.key] = (), verdict.code
    listed = {key: list(each) for key, each in counts.items()}
    return BallotSnapshot(listed, verdicts, summaries).as_json()


def can_be_subtracted(new: Poll, old: Poll) -> bool:
    """Whether comparing two votes would reveal those of one or two people.

    A spread of figures hardly moves with a few small changes, so half must have changed theirs.
    """
    came, went = len(new.voters - old.voters), len(old.voters - new.voters)
    if not 0 < came + went <= FEW:
        return False
    if new.figures:
        stayed = new.voters & old.voters
        return 2 * sum(new.figures[who] != old.figures[who] for who in stayed) < len(stayed)
    changes = [now - then for now, then in zip(new.counts, old.counts, strict=True)]
    return sum(change for change in changes if change > 0) <= came


def reasons_in(ballot: Ballot, key: str) -> list[str]:
    """In an order that follows nobody."""
    return sorted(said.comment for said in _cast(ballot) if said.key == key and said.comment)


def _cast(ballot: Ballot) -> list[Response]:
    return responses.current(ballot.answers.filter(late=False))


def _given(topic: AgendaItem, cast: Iterable[Response]) -> dict[UUID, Any]:
    return {r.person: r.value for r in cast if r.key == topic.key and r.is_answered}


def _poll(topic: AgendaItem, cast: Iterable[Response]) -> Poll:
    given, stage = _given(topic, cast), stage_of(topic.round)
    if isinstance(stage, FigureStage):
        best = {who: stage.best_figures(value) for who, value in given.items()}
        return Poll(frozenset(given), (len(given),), best)
    values = list(given.values())
    return Poll(frozenset(given), tuple(values.count(value) for value in topic.values))


def _already_shown(round_: Round, topics: Sequence[AgendaItem]) -> Iterator[tuple[str, Poll]]:
    """The counts that the room has seen, including undone votes and cancelled workshops."""
    keys = [topic.key for topic in topics]
    revealed = Ballot.objects.filter(
        round__study=round_.study_id, round__stage=round_.stage, snapshot__isnull=False
    )
    for ballot in revealed:
        if shared := [topic for topic in topics if ballot.figures.get(topic.key)]:
            cast = _cast(ballot)
            yield from ((topic.key, _poll(topic, cast)) for topic in shared)
    for earlier in stage_of(round_).finished_rounds(round_.study):
        revisions = responses.counted_revisions(earlier).filter(key__in=keys)
        cast = responses.current(revisions.exclude(key__in=hidden_verdicts(earlier)))
        for topic in topics:
            poll = _poll(topic, cast)
            if len(poll.voters) >= earlier.smallest_group:
                # A ranking is not one of a vote's choices, but its stage has counted it as one.
                is_whole = sum(poll.counts) == len(poll.voters)
                counts = poll.counts if is_whole else tuple(topic.before or poll.counts)
                yield topic.key, Poll(poll.voters, counts, poll.figures)
