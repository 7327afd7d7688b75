"""What a workshop decided. Every figure is one that the room was shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from django.utils.translation import gettext as _

from elicitation.models import AgendaItem, Event, Round
from elicitation.workshop.agenda import workshop_stage
from elicitation.workshop.stage import Counts, Verdict
from elicitation.workshop.votes import decided

COLUMN, TALLEST, BASELINE = 26, 32, 46  # Of a chart, in pixels.


@dataclass(frozen=True)
class Tally:
    labels: Sequence[str]
    counts: Counts
    verdict: Verdict

    @property
    def share(self) -> float:
        """The percentage who gave the commonest answer."""
        return 100 * max(self.counts) / sum(self.counts)

    @property
    def width(self) -> int:
        return COLUMN * len(self.counts)

    @property
    def columns(self) -> list[dict[str, object]]:
        """Heights are shares, so that votes of different sizes can be compared."""
        return [
            {"label": label, "count": count, "x": COLUMN * place, "y": BASELINE - height}
            | {"height": height}
            for place, (label, count) in enumerate(zip(self.labels, self.counts, strict=True))
            for height in [round(TALLEST * count / sum(self.counts))]
        ]


@dataclass(frozen=True)
class Minute:
    topic: AgendaItem
    before: Tally | None
    after: Tally | None
    outcome: str
    on_recording: str  # When the room first turned to it.


@dataclass(frozen=True)
class Agreement:
    agreed: int  # Topics.
    share: int  # The mean of their `Tally.share`.


def minutes_of(round_: Round, events: Sequence[Event]) -> list[Minute]:
    stage, votes = workshop_stage(round_), decided(round_)
    closed = {
        key for e in events if e.kind == Event.Kind.REVEALED and not e.undone for key in e.keys
    }
    timed = [e for e in events if e.on_recording and e.kind != Event.Kind.CLARIFIED]
    times = {key: event.on_recording for event in reversed(timed) for key in event.keys}

    def tally(
        topic: AgendaItem, counts: Sequence[int] | None, before: Counts | None = None
    ) -> Tally | None:
        if not counts or not any(counts):
            return None
        labels = [choice["label"] for choice in topic.choices]
        return Tally(labels, tuple(counts), stage.judge(round_, tuple(counts), before))

    minutes = []
    for topic in round_.agenda.all():
        vote = votes.get(topic.key)
        before = tally(topic, topic.before)
        after = tally(topic, vote.counts, topic.before) if vote else None
        outcome = (
            stage.verdict_of(round_, vote, topic.before).decision
            if vote
            else _why_undecided(topic, topic.key in closed)
        )
        minutes.append(Minute(topic, before, after, outcome, times.get(topic.key, "")))
    return minutes


def movement(minutes: Sequence[Minute]) -> tuple[int, Agreement, Agreement] | None:
    """How many topics have earlier figures and a vote that counts, and the agreement on those."""
    pairs = [
        (minute.before, minute.after)
        for minute in minutes
        if minute.before and minute.after and not minute.after.verdict.outweighed
    ]
    if not pairs:
        return None
    before, after = zip(*pairs, strict=True)
    return len(pairs), _agreement(before), _agreement(after)


def _agreement(tallies: Sequence[Tally]) -> Agreement:
    agreed = sum(tally.verdict.agreed for tally in tallies)
    return Agreement(agreed, round(fmean(tally.share for tally in tallies)))


def _why_undecided(topic: AgendaItem, was_voted_on: bool) -> str:
    if topic.aside:
        return _("Parked") if topic.aside == AgendaItem.Aside.PARKED else _("Skipped")
    return _("Figures withheld, so the vote does not count") if was_voted_on else _("No vote")
