"""A final round's answers, grouped by person but with nothing that identifies anyone."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from elicitation.models import Answer, Ballot, Pseudonym, Round, Submission
from elicitation.rounds.queries import responses

OWN_PAGE = 0  # In place of a ballot's number, for what was not a workshop's vote.


@dataclass
class AnswerSet:
    pseudonym: uuid.UUID = field(default_factory=uuid.uuid4)  # Never exported.
    finished: bool = True
    # By ballot and key. None is "outside my expertise".
    by_ballot: dict[int, dict[str, Any]] = field(default_factory=dict)

    @property
    def answers(self) -> dict[str, Any]:
        return {key: value for given in self.by_ballot.values() for key, value in given.items()}


def people_in(round_: Round) -> list[AnswerSet]:
    """Without the votes whose counts are hidden."""
    finished = responses.submitted(round_)
    if round_.counts_unsubmitted:
        finished |= responses.started(round_)
    people = {who: AnswerSet(who, who in finished) for who in responses.counted_people(round_)}
    revisions = responses.counted_revisions(round_)
    groups = {OWN_PAGE: revisions.filter(responses.ON_OWN_PAGE)} | {
        ballot.number: revisions.filter(ballot=ballot).exclude(key__in=ballot.verdicts)
        for ballot in responses.deciding_ballots(round_).values()
    }
    for number, group in groups.items():
        for response in responses.current(group):
            if response.is_settled:
                value = response.value if response.is_answered else None
                people[response.person].by_ballot.setdefault(number, {})[response.key] = value
    return list(people.values())


def labelled(number: int, people: Iterable[Iterable[Sequence[Any]]]) -> Iterator[list[Any]]:
    """Each person's rows, after the round and a label that follows only from those rows."""
    ordered = sorted((sorted(map(tuple, rows), key=repr) for rows in people), key=repr)
    for place, rows in enumerate(filter(None, ordered), 1):
        yield from ([number, f"R{number}P{place:02}", *row] for row in rows)


class TypedPanel:
    """The people of a typed table, who keep one pseudonym from round to round."""

    def __init__(self) -> None:
        self._pseudonyms: dict[str, uuid.UUID] = defaultdict(uuid.uuid4)

    def people(self, given: Mapping[str, dict[str, Any]]) -> list[AnswerSet]:
        return [
            AnswerSet(self._pseudonyms[who], True, {OWN_PAGE: own}) for who, own in given.items()
        ]


def store_people(round_: Round, people: Iterable[AnswerSet], votes: Mapping[int, Ballot]) -> None:
    """Under pseudonyms that belong to nobody, in an order that is not the file's."""
    people, ballots = sorted(people, key=lambda person: person.pseudonym), dict(votes)
    if round_.format.is_submitted or any(p.finished or OWN_PAGE in p.by_ballot for p in people):
        kind = Ballot.Kind.CLOSING if round_.format.has_votes else Ballot.Kind.QUESTIONNAIRE
        ballots[OWN_PAGE] = round_.ballots.create(
            number=max(votes, default=0) + 1, kind=kind, is_open=False
        )
    pseudonyms = (Pseudonym(id=person.pseudonym, study=round_.study) for person in people)
    Pseudonym.objects.bulk_create(pseudonyms, ignore_conflicts=True)
    Submission.objects.bulk_create(
        Submission(ballot=ballots[OWN_PAGE], pseudonym_id=person.pseudonym)
        for person in people
        if person.finished
    )
    source, now = uuid.uuid4(), timezone.now()
    Answer.objects.bulk_create(
        Answer(
            ballot=ballots[number],
            pseudonym_id=person.pseudonym,
            key=key,
            status=Answer.Status.OUTSIDE_EXPERTISE if value is None else Answer.Status.ANSWERED,
            value=value,
            uuid=uuid.uuid4(),
            device=source,
            access=source,
            sequence=1,
            given_at=now,
        )
        for person in people
        for number, given in person.by_ballot.items()
        for key, value in given.items()
    )
