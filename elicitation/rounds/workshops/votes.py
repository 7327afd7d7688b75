"""From a vote's answers to a verdict, with its counts where they point at nobody."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy

from elicitation.models import AgendaItem, Ballot, Round
from elicitation.rounds.queries import responses
from elicitation.rounds.queries.responses import Response
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.stage import Counts, Vote
from elicitation.stored import BallotSnapshot

FEW = 2  # Figures about so few people would reveal their own votes.
WHY_HIDDEN = gettext_lazy(
    "The vote counts. Its figures are hidden, as they could point at someone."
)


@dataclass(frozen=True)
class Poll:
    voters: frozenset[UUID]
    counts: Counts


def votes_in(ballot: Ballot) -> dict[str, Vote]:
    """By topic. One that too few voted on is absent."""
    return {
        key: Vote(tuple(counts), ballot.verdicts.get(key, ""))
        for key, counts in ballot.figures.items()
    }


def decided(round_: Round) -> dict[str, Vote]:
    """Each topic's deciding vote."""
    return {
        key: votes_in(ballot)[key] for key, ballot in responses.deciding_ballots(round_).items()
    }


def hidden_verdicts(round_: Round) -> dict[str, str]:
    """The verdict's code, for each topic whose deciding vote has hidden counts."""
    return {key: vote.code for key, vote in decided(round_).items() if vote.code}


def turnout(ballot: Ballot) -> int:
    """How many have voted on all of it."""
    if not ballot.is_vote:
        return ballot.submissions.count()
    settled: dict[UUID, int] = defaultdict(int)
    for response in _cast(ballot):
        settled[response.person] += response.is_settled
    return sum(count == len(ballot.keys) for count in settled.values())


def snapshot_of(ballot: Ballot) -> dict[str, Any]:
    """Counts that could point at someone are not stored: their verdict stands in for them."""
    round_, cast = ballot.round, _cast(ballot)
    topics = list(round_.agenda.filter(key__in=ballot.keys))
    shown = list(_already_shown(round_, topics))
    counts: dict[str, Counts] = {}
    verdicts = {}
    for topic in topics:
        poll = _poll(topic, cast)
        if len(poll.voters) < round_.fewest_counted:
            continue
        counts[topic.key] = poll.counts
        if len(poll.voters) < round_.smallest_group or any(
            can_be_subtracted(poll, earlier) for key, earlier in shown if key == topic.key
        ):
            verdict = workshop_stage(round_).judge(round_, poll.counts, topic.before)
            counts[topic.key], verdicts[topic.key] = (), verdict.code
    return BallotSnapshot({key: list(each) for key, each in counts.items()}, verdicts).as_json()


def can_be_subtracted(new: Poll, old: Poll) -> bool:
    """Whether subtracting two sets of counts would reveal the votes of one or two people."""
    came, went = len(new.voters - old.voters), len(old.voters - new.voters)
    changes = [now - then for now, then in zip(new.counts, old.counts, strict=True)]
    return 0 < came + went <= FEW and sum(change for change in changes if change > 0) <= came


def _cast(ballot: Ballot) -> list[Response]:
    return responses.current(ballot.answers.filter(late=False))


def _poll(topic: AgendaItem, cast: Iterable[Response]) -> Poll:
    given = {r.person: r.value for r in cast if r.key == topic.key and r.is_answered}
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
    for earlier in stage_of(round_).finished_rounds(round_.study).defer("snapshot"):
        revisions = responses.counted_revisions(earlier).filter(key__in=keys)
        cast = responses.current(revisions.exclude(key__in=hidden_verdicts(earlier)))
        for topic in topics:
            poll = _poll(topic, cast)
            if len(poll.voters) >= earlier.smallest_group:
                # A ranking is not one of a vote's choices, but its stage has counted it as one.
                is_whole = sum(poll.counts) == len(poll.voters)
                counts = poll.counts if is_whole else tuple(topic.before or poll.counts)
                yield topic.key, Poll(poll.voters, counts)
