"""What the room's screens show. Figures come only from frozen snapshots."""

from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.models import AgendaItem, Ballot, Round, Workshop
from elicitation.models.round import State
from elicitation.rounds.queries.responses import comments_by_key, deciding_ballots
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.stage import Counts, FigureStage, Term, Verdict, Vote
from elicitation.rounds.workshops.votes import WHY_HIDDEN, decided, is_hidden, reasons_in, turnout


@dataclass(frozen=True)
class RevealedVote:
    bars: list[tuple[str, int, int]]  # (a choice, how many gave it, their percentage)
    voters: int
    verdict: Verdict

    @property
    def has_short_labels(self) -> bool:
        return all(len(bar[0]) <= 2 for bar in self.bars)


@dataclass(frozen=True)
class Slide:
    topic: AgendaItem
    before: RevealedVote | None
    after: RevealedVote | None
    verdict: Verdict | None  # The deciding vote's.
    withheld: str  # Why the last vote showed no figures.
    details: dict[str, Any] | None = None  # For a topic that takes figures, in place of bars.


def rooms() -> QuerySet[Workshop]:
    """With all that `stamp` needs, in one query."""
    light = Workshop.objects.select_related("round").defer("round__snapshot", "round__context")
    return light.annotate(last_event=Max("round__events"))


def stamp(room: Any) -> str:
    """A value that changes when phones must reload. The timer and the picture do not alter it."""
    return f"{room.round.state}-{room.last_event}-{len(room.keys)}"


def open_ballot(round_: Round) -> Ballot | None:
    return round_.ballots.filter(is_open=True).first()


def pulse(room: Workshop) -> dict[str, Any]:
    """What the team's screens ask for each second."""
    ballot, ends = open_ballot(room.round), room.timer_ends_at
    return {
        "stamp": f"{room.round.state}-{room.version}",
        "votes": turnout(ballot) if ballot else 0,
        "present": room.round.attendance.filter(present=True).count(),
        "seconds": ends and max(0, round((ends - timezone.now()).total_seconds())),
    }


def before_the_room(room: Workshop) -> dict[str, Any]:
    round_, stage = room.round, workshop_stage(room.round)
    is_open = round_.state == State.OPEN
    topics = list(round_.agenda.filter(key__in=room.keys if is_open else []))
    return {
        "room": room,
        "round": round_,
        "stage": stage,
        "is_open": is_open,
        "topics": topics,
        "terms": _terms(round_, topics),
        "ballot": open_ballot(round_),
    }


def ballot_details(shown: dict[str, Any]) -> dict[str, Any]:
    """For a phone or the shared device, given `before_the_room`. Figures have a vote each."""
    stage = shown["stage"]
    if isinstance(stage, FigureStage) and shown["ballot"]:
        return {"details": stage.ballot_details(shown["round"], shown["topics"][0].key)}
    return {}


def slides_of(shown: dict[str, Any], votes: dict[str, Vote]) -> list[Slide]:
    """Given `before_the_room`, and each topic's deciding vote."""
    round_, stage = shown["round"], shown["stage"]
    closed = round_.ballots.filter(snapshot__isnull=False, undone=False).order_by("number")
    last = {key: ballot for ballot in closed for key in ballot.keys if not shown["ballot"]}
    in_place = stage.decisions_in_place(round_) if votes.keys() & set(shown["room"].keys) else {}
    slides = []
    for topic in shown["topics"]:
        vote = votes.get(topic.key)
        slide = slide_of(round_, topic, vote, last.get(topic.key), in_place.get(topic.key, ""))
        if isinstance(stage, FigureStage):
            summary = vote.summary if vote else None
            slide = replace(slide, details=stage.slide_details(round_, topic.key, summary))
        slides.append(slide)
    return slides


def results(shown: dict[str, Any]) -> list[Slide]:
    """For a phone, once the topics before the room have had a vote."""
    closed = shown["round"].ballots.filter(snapshot__isnull=False, undone=False)
    voted = {key for keys in closed.values_list("keys", flat=True) for key in keys}
    if any(topic.key in voted for topic in shown["topics"]):
        return slides_of(shown, decided(shown["round"]))
    return []


def scene(room: Workshop) -> dict[str, Any]:
    shown, round_ = before_the_room(room), room.round
    votes, comments = decided(round_), _comments(round_, room.keys)
    for topic in shown["topics"]:
        if topic.key in votes and votes[topic.key].summary:
            comments = [*reasons_in(deciding_ballots(round_)[topic.key], topic.key), *comments]
    return shown | {
        "slides": slides_of(shown, votes),
        "decided": votes,
        "comments": comments,
        "total": round_.agenda.exclude(aside=AgendaItem.Aside.NO_TIME).count(),
        "pulse": pulse(room),
    }


def slide_of(
    round_: Round,
    topic: AgendaItem,
    vote: Vote | None,
    last: Ballot | None = None,
    decision: str = "",
) -> Slide:
    """A `decision` stands in place of the vote's own."""
    withheld = ""
    if last and topic.key not in last.figures:
        withheld = _("Too few voted to decide, so the earlier result stands.")
    elif last and vote and is_hidden(topic, vote):
        withheld = str(WHY_HIDDEN)
    stage, verdict = workshop_stage(round_), None
    if vote:
        verdict = stage.verdict_of(round_, vote, topic.before)
        verdict = replace(verdict, decision=decision or verdict.decision)
    return Slide(
        topic,
        figures(round_, topic, topic.before),
        figures(round_, topic, vote.counts, topic.before) if vote else None,
        verdict,
        withheld,
    )


def figures(
    round_: Round, topic: AgendaItem, counts: Counts | None, before: Counts | None = None
) -> RevealedVote | None:
    if not (counts and topic.choices) or not (voters := sum(counts)):
        return None
    bars = [
        (choice["label"], count, round(100 * count / voters))
        for choice, count in zip(topic.choices, counts, strict=True)
    ]
    return RevealedVote(bars, voters, workshop_stage(round_).judge(round_, tuple(counts), before))


def _terms(round_: Round, topics: list[AgendaItem]) -> list[Term]:
    terms = workshop_stage(round_).terms(round_.study) if topics else {}
    ids = dict.fromkeys(term_id for topic in topics for term_id in topic.term_ids)
    return [terms[term_id] for term_id in ids if term_id in terms]


def _comments(round_: Round, keys: list[str]) -> list[str]:
    released = round_.study.rounds.filter(stage=round_.stage, state=State.RELEASED)
    by_round = [comments_by_key(each) for each in released.only("pk", "study")]
    return [text for comments in by_round for key in keys for text in comments.get(key, [])]
