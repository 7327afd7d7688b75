"""A final round as one record, and back."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Record, record_of, row_from, transfers
from elicitation.exchange.transfer.people import AnswerSet, people_in, store_people, with_groups
from elicitation.maths.memo import memoised
from elicitation.models import AgendaItem, Ballot, Comment, Item, Round, Study, Workshop
from elicitation.models.ids import Ids
from elicitation.models.round import FINISHED, State
from elicitation.people.panel.groups import known_group
from elicitation.rounds.stage import stage_of
from elicitation.stored import BallotSnapshot, Context

ROUND = (
    "stage number state is_workshop settings context counts_unsubmitted panel_size snapshot "
    "opened_at closed_at minutes_available"
)
# The facilitator's notes are not among them, because they may name people.
PARTS: dict[str, tuple[Any, str]] = {
    "items": (Item, "key label payload"),
    "agenda": (
        AgendaItem,
        "position key label ask prompt choices term_ids before stakes group aside fallback",
    ),
    "ballots": (Ballot, "number keys snapshot"),
    "comments": (Comment, "key label text redacted"),
}


class KeyedRecord(msgspec.Struct):
    key: str


class TopicRecord(KeyedRecord):
    term_ids: list[int]


class BallotRecord(msgspec.Struct):
    keys: list[str]
    snapshot: dict[str, Record]


class PersonRecord(msgspec.Struct):
    finished: bool
    answers: list[tuple[int, str, Any]]
    group: str = ""


class RoundRecord(msgspec.Struct):
    """The shape of what is read from a record before its models check the rest."""

    stage: str
    context: Record
    snapshot: Record
    items: list[KeyedRecord]
    agenda: list[TopicRecord]
    ballots: list[BallotRecord]
    comments: list[KeyedRecord]
    people: list[PersonRecord]


def final_rounds(study: Study, stage: str) -> list[Round]:
    return list(study.rounds.filter(stage=stage, state__in=FINISHED))


@memoised
def settled_people(round_: Round) -> list[AnswerSet]:
    return with_groups(round_, transfers()[round_.stage].settle(round_, people_in(round_)))


def dump_round(round_: Round, ids: Ids) -> Record:
    comments = round_.comments.exclude(text="")
    parts: dict[str, Any] = {
        "items": round_.items.all(),
        "agenda": round_.agenda.all(),
        "ballots": round_.ballots.filter(snapshot__isnull=False, undone=False).order_by("number"),
        # The team redacts before it releases.
        "comments": comments if round_.state == State.RELEASED else [],
    }
    record = record_of(round_, ROUND)
    record |= {name: [record_of(row, PARTS[name][1]) for row in parts[name]] for name in PARTS}
    record["people"] = [
        {
            "finished": person.finished,
            "answers": [
                [n, *pair] for n, given in person.by_ballot.items() for pair in given.items()
            ],
        }
        | ({"group": person.group} if person.group else {})
        for person in settled_people(round_)
        if person.finished or person.answers
    ]
    record = json.loads(json.dumps(record))
    record["context"] |= Context(relabelled=True).as_json()
    _translate(record, ids)
    for person in record["people"]:
        person["answers"].sort(key=_content)
    record["people"].sort(key=_content)
    record["comments"].sort(key=_content)
    return record


@transaction.atomic
def load_round(record: Record, study: Study, ids: Ids) -> Round:
    msgspec.convert(record, RoundRecord)
    _translate(record, ids)
    for topic in record["agenda"]:
        topic.setdefault("fallback", AgendaItem.Fallback.STANDS)
    round_: Round = row_from(Round, ROUND, {"minutes_available": None} | record, study=study)
    if round_.state not in FINISHED:
        raise InputError("Only a final round can be imported.")
    round_.settings = asdict(round_.method)
    round_.save()
    for name, (model, fields) in PARTS.items():
        model.objects.bulk_create(row_from(model, fields, r, round=round_) for r in record[name])
    round_.ballots.update(kind=Ballot.Kind.VOTE, is_open=False)  # A record lists only votes.
    if round_.is_workshop:
        Workshop.objects.create(round=round_)
    people = [AnswerSet(finished=bool(person["finished"])) for person in record["people"]]
    for person, theirs in zip(people, record["people"], strict=True):
        person.group = known_group(study, theirs.get("group", ""))
        for number, key, value in theirs["answers"]:
            person.by_ballot.setdefault(number, {})[key] = value
    store_people(round_, people, {ballot.number: ballot for ballot in round_.ballots.all()})
    return round_


def add_final_round(study: Study, stage: str, context: Record, panel_size: int) -> Round:
    last = study.rounds.filter(stage=stage).aggregate(last=Max("number"))["last"] or 0
    return study.rounds.create(
        stage=stage,
        number=last + 1,
        state=State.FINAL,
        settings=asdict(study.method),
        context=context,
        panel_size=panel_size,
        opened_at=timezone.now(),
        closed_at=timezone.now(),
    )


def typed_round(
    study: Study,
    stage: str,
    *,
    items: Sequence[Item],
    context: Record,
    people: Sequence[AnswerSet],
    panel_size: int,
) -> None:
    """A round that was run on paper, stored as final."""
    round_ = add_final_round(study, stage, context | {"typed": True}, panel_size)
    round_.refresh_from_db()
    for item in items:
        item.round = round_
    Item.objects.bulk_create(items)
    store_people(round_, people, {})
    round_.snapshot = stage_of(round_).summarise(round_, lambda done, total: None)
    round_.save()


def _translate(record: Record, ids: Ids) -> None:
    transfer = transfers()[record["stage"]]
    transfer.translate_round(record, ids)

    def key(old: str) -> str:
        return old and transfer.key(old, ids)

    for part in (*record["items"], *record["agenda"], *record["comments"]):
        part["key"] = key(part["key"])
    for topic in record["agenda"]:
        topic["term_ids"] = [transfer.term(term, ids) for term in topic["term_ids"]]
    for ballot in record["ballots"]:
        ballot["keys"] = list(map(key, ballot["keys"]))
        ballot["snapshot"] = BallotSnapshot.read(ballot["snapshot"]).rekeyed(key).as_json()
    for person in record["people"]:
        person["answers"] = [
            [number, key(old), None if value is None else transfer.value(old, value, ids)]
            for number, old, value in person["answers"]
        ]


def _content(value: object) -> str:
    return json.dumps(value, sort_keys=True)
