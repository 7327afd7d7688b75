"""What a workshop decided, as a document. Every figure is one that the room was shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from django.template.defaultfilters import date
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from natsort import natsorted, ns

from elicitation.documents.blocks import Block, Bullets, Cell, Document, Heading, Paragraph, Table
from elicitation.models import AgendaItem, Ballot, Event, Round
from elicitation.models.round import FINISHED, State
from elicitation.rounds.queries.responses import deciding_ballots
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.stage import Counts, FigureStage, Vote
from elicitation.rounds.workshops.votes import WHY_HIDDEN, is_hidden, votes_in


@dataclass(frozen=True)
class VoteCount:
    """One line of a topic's record: the earlier figures, or a vote."""

    name: str
    result: str
    counts: Counts = ()  # Empty where they may not be shown.
    figures: str = ""  # Such as "Median 2, IPR 1".
    agreed: bool = False
    outweighed: bool = False  # The earlier figures stand.
    is_hidden: bool = False


@dataclass(frozen=True)
class Minute:
    topic: AgendaItem
    before: VoteCount | None
    votes: Sequence[VoteCount]
    deciding: VoteCount | None
    on_recording: str  # When the room first turned to it.
    was_reached: bool


def minutes_of(round_: Round, *, with_names: bool) -> Document:
    events = list(round_.events.all())
    minutes = list(_minutes(round_, events))
    blocks = [
        *_opening(round_),
        *_attendance(round_, with_names),
        *_movement([minute for minute in minutes if minute.topic.choices]),
        *_decisions([minute for minute in minutes if minute.deciding]),
        *_undecided([minute for minute in minutes if not minute.deciding]),
        *_proceedings(events),
    ]
    return Document(_("Workshop minutes"), round_.study.title, blocks)


def _minutes(round_: Round, events: Sequence[Event]) -> Iterator[Minute]:
    stage, deciding = workshop_stage(round_), deciding_ballots(round_)
    ballots = list(round_.ballots.filter(snapshot__isnull=False).order_by("number"))
    timed = [e for e in events if e.on_recording and e.kind != Event.Kind.CLARIFIED]
    times = {key: event.on_recording for event in reversed(timed) for key in event.keys}

    def judged(name: str, topic: AgendaItem, vote: Vote, before: Counts | None) -> VoteCount:
        verdict, hidden = stage.verdict_of(round_, vote, before), is_hidden(topic, vote)
        figures = ", ".join(map(" ".join, verdict.figures))
        if isinstance(stage, FigureStage) and not hidden:
            figures = stage.summary_text(round_, topic.key, vote.summary)
        return VoteCount(
            name, verdict.decision, vote.counts, figures, verdict.agreed, verdict.outweighed, hidden
        )

    def beforehand(topic: AgendaItem) -> VoteCount | None:
        if not any(counts := tuple(topic.before or ())):
            return None
        if isinstance(stage, FigureStage):
            return VoteCount(_("Before"), "", counts, stage.summary_text(round_, topic.key, None))
        return judged(_("Before"), topic, Vote(counts), None)

    def tally(number: int, ballot: Ballot, topic: AgendaItem) -> VoteCount:
        name, vote = _("Vote %s") % number, votes_in(ballot).get(topic.key)
        if ballot.undone:
            return VoteCount(name, _("Undone"))
        if vote is None:
            return VoteCount(name, _("Did not count"))
        return judged(name, topic, vote, topic.before)

    reached = {key for event in events for key in event.keys}
    in_place = stage.decisions_in_place(round_)
    for topic in round_.agenda.all():
        held = enumerate((ballot for ballot in ballots if topic.key in ballot.keys), 1)
        votes = {ballot: tally(number, ballot, topic) for number, ballot in held}
        if (last := deciding.get(topic.key)) and topic.key in in_place:
            votes[last] = replace(votes[last], result=in_place[topic.key])
        yield Minute(
            topic,
            beforehand(topic),
            list(votes.values()),
            votes[deciding[topic.key]] if topic.key in deciding else None,
            times.get(topic.key, ""),
            bool(votes) or topic.key in reached,
        )


def _opening(round_: Round) -> Iterator[Block]:
    facts = {
        "stage": workshop_stage(round_).title,
        "number": round_.number,
        "day": date(localtime(round_.opened_at), "j F Y"),
    }
    yield Paragraph(_("%(stage)s, round %(number)s. Opened on %(day)s.") % facts)
    if round_.minutes_available:
        yield Paragraph(_("Time available: %s minutes.") % round_.minutes_available)
    if round_.study.is_simulated:
        yield Paragraph(_("This is an example study, and its votes are simulated."))
    if round_.state == State.CANCELLED:
        yield Paragraph(_("This workshop was cancelled, so none of its votes count."))
    elif round_.state not in FINISHED:
        yield Paragraph(_("Draft minutes: the workshop is not final yet."))


def _attendance(round_: Round, with_names: bool) -> Iterator[Block]:
    rows = natsorted(round_.attendance.values_list("panellist__name", "present"), alg=ns.IGNORECASE)
    names = [name if stayed else _("%s (left early)") % name for name, stayed in rows]
    yield Heading(_("Attendance: %s") % len(names))
    if with_names and names:
        yield Paragraph(", ".join(names))


def _movement(minutes: Sequence[Minute]) -> Iterator[Block]:
    """Over the topics that have figures both before and from a vote that replaces them."""
    pairs = [
        (minute.before, after)
        for minute in minutes
        if minute.before and (after := minute.deciding) and after.counts and not after.outweighed
    ]
    if not pairs:
        return
    sides = list(zip(*pairs, strict=True))
    was, now = (sum(tally.agreed for tally in side) for side in sides)
    shares = [round(fmean(100 * max(t.counts) / sum(t.counts) for t in side)) for side in sides]
    settled = ngettext(
        "Of %(all)s topic with figures before and after, %(was)s met the study's rule for "
        "consensus before, and %(now)s after.",
        "Of %(all)s topics with figures before and after, %(was)s met the study's rule for "
        "consensus before, and %(now)s after.",
        len(pairs),
    )
    share = _("On average, %(was)s%% gave a topic's commonest answer before, and %(now)s%% after.")
    yield Heading(_("How far agreement moved"))
    yield Paragraph(settled % {"all": len(pairs), "was": was, "now": now})
    yield Paragraph(share % {"was": shares[0], "now": shares[1]})


def _decisions(minutes: Sequence[Minute]) -> Iterator[Block]:
    yield Heading(_("Decisions"))
    if not minutes:
        yield Paragraph(_("No vote has decided anything."))
    for minute in minutes:
        assert minute.deciding
        facts = {"vote": minute.deciding.name, "result": minute.deciding.result}
        yield Heading(minute.topic.label, 2)
        yield Paragraph(_("%(result)s (%(vote)s).") % facts)
        if minute.deciding.is_hidden:
            yield Paragraph(str(WHY_HIDDEN))
        yield _table(minute)
        yield from map(Paragraph, _remarks(minute))


def _table(minute: Minute) -> Table:
    labels = [choice["label"] for choice in minute.topic.choices] or [_("Answers")]
    rows: list[Sequence[Cell]] = [
        (
            tally.name,
            *(tally.counts or [None] * len(labels)),
            tally.figures,
            tally.result,
        )
        for tally in filter(None, [minute.before, *minute.votes])
    ]
    header = [_("When"), *labels, _("Figures"), _("Result")]
    caption = _("How many gave each answer to: %s") if minute.topic.choices else "%s"
    return Table(caption % minute.topic.ask, header, rows)


def _undecided(minutes: Sequence[Minute]) -> Iterator[Block]:
    if minutes:
        rows = [
            (
                minute.topic.label,
                _why_undecided(minute),
                minute.topic.get_fallback_display(),
                "\n".join(_remarks(minute)),
            )
            for minute in minutes
        ]
        header = [_("Topic"), _("What happened"), _("How it is settled"), _("Notes")]
        yield Heading(_("Not decided"))
        yield Table(_("Topics that stay as the last round left them."), header, rows)


def _why_undecided(minute: Minute) -> str:
    reasons = [f"{tally.name}: {tally.result}" for tally in minute.votes]
    if minute.topic.aside == AgendaItem.Aside.NO_TIME and not minute.was_reached:
        reasons.append(_("Not discussed"))
    elif minute.topic.aside:
        reasons.append(minute.topic.get_aside_display())
    return "\n".join(reasons) or (_("No vote") if minute.was_reached else _("Not discussed"))


def _remarks(minute: Minute) -> Iterator[str]:
    if minute.topic.notes:
        yield minute.topic.notes
    if minute.on_recording:
        yield _("From %s on the recording.") % minute.on_recording


def _proceedings(events: Sequence[Event]) -> Iterator[Block]:
    if clarified := [event.text for event in events if event.kind == Event.Kind.CLARIFIED]:
        yield Heading(_("Definitions clarified"))
        yield Bullets(clarified)
    if events:
        rows = [
            (
                f"{localtime(event.at):%H:%M}",
                event.on_recording or None,
                _("%s (undone)") % event.text if event.undone else event.text,
            )
            for event in events
        ]
        yield Heading(_("What happened when"))
        yield Table(_("The proceedings."), [_("Time"), _("Recording"), _("Event")], rows)
