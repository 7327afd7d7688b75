"""A final round's answers, grouped by person but with nothing that identifies anyone."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from elicitation.maths.groups import NO_GROUP, may_export
from elicitation.maths.names import name_key
from elicitation.models import Answer, Ballot, Pseudonym, Round, Submission
from elicitation.rounds.queries import responses
from elicitation.rounds.queries.groups import groups_in

OWN_PAGE = 0  # In place of a ballot's number, for what was not a workshop's vote.


@dataclass
class AnswerSet:
    pseudonym: uuid.UUID = field(default_factory=uuid.uuid4)  # Never exported.
    finished: bool = True
    # By ballot and key. None is "outside my expertise".
    by_ballot: dict[int, dict[str, Any]] = field(default_factory=dict)
    group: str = NO_GROUP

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


def with_groups(round_: Round, people: list[AnswerSet]) -> list[AnswerSet]:
    """Gives those who answered their groups, if the round's export may name them.

    A workshop's may not: a group's votes could be subtracted from its earlier answers.
    """
    group_of, answered = groups_in(round_), [person for person in people if person.answers]
    groups = [group_of.get(person.pseudonym, NO_GROUP) for person in answered]
    if not round_.format.has_votes and may_export(groups, round_.study.groups):
        for person, group in zip(answered, groups, strict=True):
            person.group = group
    return people


def label(round_: Round, group: str, place: int) -> str:
    """Every stage uses the same labels, so one that has a group holds the group's number."""
    mark = f"G{round_.study.groups.index(group) + 1}" if group else ""
    return f"R{round_.number}{mark}P{place:02}"


def labelled(
    round_: Round, people: Iterable[tuple[str, Iterable[Sequence[Any]]]]
) -> Iterator[list[Any]]:
    """From each person's group and rows: the rows, after the round and a label.

    The label follows only from the group and those rows.
    """
    ordered = sorted(
        ((group, sorted(map(tuple, rows), key=repr)) for group, rows in people), key=repr
    )
    places = Counter[str]()
    for group, rows in ordered:
        places[group] += bool(rows)
        who = label(round_, group, places[group])
        yield from ([round_.number, who, *row] for row in rows)


class TypedPanel:
    """The people of a typed table, who keep one pseudonym from round to round."""

    def __init__(self, group_of: Mapping[str, str] | None = None) -> None:
        self._group_of = group_of or {}  # As `read_groups` gives it.
        self._pseudonyms: dict[str, uuid.UUID] = defaultdict(uuid.uuid4)

    def people(self, given: Mapping[str, dict[str, Any]]) -> list[AnswerSet]:
        return [
            AnswerSet(
                self._pseudonyms[who],
                True,
                {OWN_PAGE: own},
                self._group_of.get(name_key(who), NO_GROUP),
            )
            for who, own in given.items()
        ]


def store_people(round_: Round, people: Iterable[AnswerSet], votes: Mapping[int, Ballot]) -> None:
    """Under pseudonyms that belong to nobody, in an order that is not the file's."""
    people, ballots = sorted(people, key=lambda person: person.pseudonym), dict(votes)
    if round_.format.is_submitted or any(p.finished or OWN_PAGE in p.by_ballot for p in people):
        kind = Ballot.Kind.CLOSING if round_.format.has_votes else Ballot.Kind.QUESTIONNAIRE
        ballots[OWN_PAGE] = round_.ballots.create(
            number=max(votes, default=0) + 1, kind=kind, is_open=False
        )
    round_.keep_groups({person.pseudonym: person.group for person in people})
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
