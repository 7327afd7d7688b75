"""What happened in each workshop, in counts."""

from collections.abc import Iterator, Sequence

from elicitation.documents.blocks import Block, Cell, Heading, Paragraph, Table, ToWrite
from elicitation.exchange.report.methods import held_rounds, name_of
from elicitation.models import Event, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.votes import WHY_HIDDEN, decided


def workshops(study: Study) -> Iterator[Block]:
    if not (
        rounds := [r for r in held_rounds(study) if r.format.has_votes and r.state in FINISHED]
    ):
        return
    yield Heading("Workshops")
    yield Paragraph("Discussion was in the open, and votes were cast in private.")
    yield ToWrite("Where each workshop met, who led it, and how everyone was given a say.")
    header = ["Workshop", "Came", "Topics", "Voted on", "Votes undone", "Minutes", "Recorded"]
    yield Table("The workshops.", header, [_summary(round_) for round_ in rounds])
    for round_ in rounds:
        caption = f"Deciding votes. {name_of(round_)}."
        yield Table(caption, ["Topic", "Votes"], list(_votes(round_)))


def _summary(round_: Round) -> Sequence[Cell]:
    events = list(round_.events.all())
    return (
        name_of(round_),
        round_.attendance.count(),
        round_.agenda.count(),
        len(decided(round_)),
        round_.ballots.filter(undone=True).count(),
        round((events[-1].at - events[0].at).total_seconds() / 60) if events else None,
        any(event.kind == Event.Kind.RECORDING for event in events),
    )


def _votes(round_: Round) -> Iterator[Sequence[Cell]]:
    votes, stage = decided(round_), workshop_stage(round_)
    for topic in round_.agenda.filter(key__in=votes):
        vote = votes[topic.key]
        if vote.code:
            yield topic.label, f"{stage.verdict_coded(vote.code).decision}. {WHY_HIDDEN}"
        else:
            chosen = zip(topic.choices, vote.counts, strict=False)
            yield topic.label, "; ".join(f"{n} chose “{c['label']}”" for c, n in chosen if n)
