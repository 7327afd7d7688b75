"""The report's sections on the methods, the panel and the workshops."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from statistics import median

from django.utils import timezone

from elicitation.documents.blocks import (
    OURS,
    Block,
    Bullets,
    Cell,
    Heading,
    Paragraph,
    Table,
    ToWrite,
    count_of,
    supplementary,
)
from elicitation.documents.common import PERCENTILES, SIMULATED
from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.maths.rules import Used
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import AgendaItem, Event, Round, Study
from elicitation.models.round import FINISHED, State
from elicitation.people.panel.counts import panel_counts
from elicitation.registry import plugins, rules_of
from elicitation.rounds.actions.outcomes import current_overrides
from elicitation.rounds.pace import BREAK_SECONDS, working_seconds
from elicitation.rounds.queries.responses import counted_revisions
from elicitation.rounds.queries.turnout import turnout
from elicitation.rounds.stage import stages
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.stage import FigureStage
from elicitation.rounds.workshops.votes import WHY_HIDDEN, decided, is_hidden

HIDDEN_COUNTS = (
    " Where one or two people coming or going could explain a workshop's new counts, the vote "
    "counts and only its verdict is shown."
)
ANONYMITY = (
    "Answers are stored under a code, apart from names. The team sees who has finished a round, "
    "and never who said what. Group figures are worked out once a round can no longer reopen, and "
    "are withheld where they rest on fewer than 3 answers (or fewer than all of a smaller panel)."
    f"{HIDDEN_COUNTS} The panel sees figures when the team releases the round."
)
FREEZING = "Each round's thresholds are frozen when it opens, before anyone has answered."
NO_VOTE = {
    AgendaItem.Aside.NO_TIME.value: "Left off the agenda for lack of time",
    AgendaItem.Aside.SKIPPED.value: "Skipped",
    AgendaItem.Aside.PARKED.value: "Put off until later",
    "": "On the agenda, but not put to a vote that counted",
}


def held_rounds(study: Study) -> list[Round]:
    """Those that have opened, in the order of the stages."""
    order = list(stages())
    rounds = study.rounds.exclude(state=State.DRAFT)
    return sorted(rounds, key=lambda round_: (order.index(round_.stage), round_.number))


def name_of(round_: Round) -> str:
    return f"{stages()[round_.stage].title}, round {round_.number}{round_.format.name_suffix}"


def scope(study: Study) -> Iterator[Block]:
    if study.is_simulated:
        yield Paragraph(SIMULATED)
    yield Paragraph(f"The population is {study.population.rstrip('.')}.")
    if study.improvement:
        yield Paragraph(f"Improvement means {study.improvement.rstrip('.')}.")


def methods(study: Study) -> Iterator[Block]:
    yield Heading("Methods")
    yield from scope(study)
    yield ToWrite("The aim, why a consensus method suits it, and where the study was registered.")
    rounds = [round_ for round_ in held_rounds(study) if round_.state != State.CANCELLED]
    if not rounds:
        yield Paragraph("No round has been held, so no threshold has been used.")
        return
    used = {rule for each in plugins() for rule in each.rules_used(study)}
    yield from _procedure(rounds)
    yield Paragraph(f"{PERCENTILES} Rules that are in no published method are marked {OURS}.")
    if study.overrides.exists():
        yield Paragraph(
            "The team could overrule a computed result, with a reason. The supplement lists each "
            "time that it did, under “Edits and versions”."
        )
    if study.groups:
        balanced = f" Probability questions were balanced across the groups {OURS}."
        yield Paragraph(
            "Each panellist was in one of the study's groups. Consensus was that of the whole "
            f"panel.{balanced * (Used.SHARED_OUT in used)}"
        )
    for stage, own in groupby(rounds, key=lambda round_: round_.stage):
        yield Heading(str(stages()[stage].title), 2)
        yield from _stage_rules(list(own), used)


def _procedure(rounds: Sequence[Round]) -> Iterator[Block]:
    """Delphinet vouches only for the rounds that it ran."""
    elsewhere = [name_of(round_) for round_ in rounds if round_.traits.held_elsewhere]
    if len(elsewhere) < len(rounds):
        met = any(round_.format.has_votes for round_ in rounds)
        privacy = ANONYMITY if met else ANONYMITY.replace(HIDDEN_COUNTS, "")
        yield Paragraph(
            f"The panel answered in rounds, by a modified Delphi procedure. {privacy} {FREEZING}"
        )
    if elsewhere:
        yield Paragraph(
            f"Some answers were collected outside Delphinet and imported: {'; '.join(elsewhere)}. "
            "For these it applied the rules below to the answers, and has no record of the dates, "
            "of who was asked, of anonymity and feedback, or of when the thresholds were chosen."
        )
        yield ToWrite("How and when the imported answers were collected.")


def _stage_rules(rounds: Sequence[Round], used: set[Used]) -> Iterator[Block]:
    """The first rounds' rules in full, and then only those that changed."""
    earlier: list[str] = []
    for rules, same in groupby(rounds, key=lambda round_: _rules(round_, used)):
        numbers = [f"{r.number}{' (under way)' * (r.state not in FINISHED)}" for r in same]
        which = f"round{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
        yield Paragraph(f"The rules {'changed for' if earlier else 'in'} {which}:")
        yield Bullets([rule for rule in rules if rule not in earlier])
        earlier = rules
    if numbers := [str(round_.number) for round_ in rounds if round_.counts_unsubmitted]:
        which = f"round{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
        yield Paragraph(f"In {which}, answers that were saved but never submitted were counted.")
    for round_ in rounds:
        if round_.format.has_votes:
            yield Paragraph(_workshop_rules(round_))


def _workshop_rules(round_: Round) -> str:
    rules = f"Round {round_.number} was a workshop, with a private vote after open discussion."
    if round_.minutes_available is None:
        return rules
    return (
        f"{rules} It had {count_of(round_.minutes_available, 'minute')}. The agenda held as "
        "many topics as fitted, from those most likely to change the outcome, and the "
        f"facilitator could move any on or off the agenda {OURS}. A topic with no vote was "
        "settled on the earlier answers."
    )


def _rules(round_: Round, used: set[Used]) -> list[str]:
    return rules_of(round_.stage, round_.method, Vocabulary.of(round_.study), used)


def panel(study: Study) -> Iterator[Block]:
    if not (counts := panel_counts(study)).recruited:
        return
    yield Heading("The panel")
    if study.imported_panel:
        yield Paragraph(
            "The study was imported from an export. That keeps the panel's counts, but no times "
            "of answering and no datasets, so analyses of those are not repeated here."
        )
    public = "patients" if Vocabulary.of(study).is_clinical else "the public"
    yield ToWrite(f"How panellists were found and chosen, and whether {public} took part.")
    header = ["Role", "Invited or applied", "Consented", "Not eligible", "Stopped", "Erased"]
    yield Table("Recruitment.", header, counts.recruited)
    yield Table(
        f"Those who consented. Groups of fewer than {SMALLEST_GROUP} are pooled, with the next "
        "smallest where subtraction would reveal them.",
        ["Role", "Characteristic", "Group", "People"],
        counts.described,
    )


def response_rates(study: Study) -> Iterator[Block]:
    if rounds := held_rounds(study):
        yield Heading("Rounds and response rates")
        header = ["Round", "State", "Opened", "Closed", "Asked", "Answered", "Rate (%)"]
        yield Table("Response to each round.", header, [_response(round_) for round_ in rounds])


def _response(round_: Round) -> Sequence[Cell]:
    state = "final" if round_.state in FINISHED else round_.state
    about = (name_of(round_), state, day(round_.opened_at), day(round_.closed_at))
    if round_.traits.held_elsewhere:
        return name_of(round_), "imported", None, None, None, turnout(round_).answered, None
    if round_.state not in FINISHED or not round_.panel_size:
        return (*about, None, None, None)
    answered = turnout(round_).answered
    return (*about, round_.panel_size, answered, 100 * answered / round_.panel_size)


def day(moment: datetime | None) -> str | None:
    return timezone.localdate(moment).isoformat() if moment else None


def time_spent(study: Study) -> Iterator[Block]:
    if study.is_simulated:
        return
    rounds = [r for r in held_rounds(study) if r.state in FINISHED and r.format.is_self_paced]
    # A round that was imported or typed in took no time that can be measured.
    if rows := [row for row in map(_minutes, rounds) if row[-1]]:
        yield Heading("Time spent")
        how = Paragraph(
            f"Time is the sum of the gaps between a person's answers, leaving out any of over "
            f"{BREAK_SECONDS // 60} minutes. It misses reading before the first answer, and says "
            "nothing of answers that were typed in, uploaded or simulated."
        )
        header = ["Round", "People", "Median minutes each", "Minutes in all"]
        yield from supplementary([how, Table("Time spent answering.", header, rows)])


def _minutes(round_: Round) -> Sequence[Cell]:
    times = defaultdict(list)
    for person, at in counted_revisions(round_).values_list("pseudonym", "given_at"):
        times[person].append(at)
    minutes = [working_seconds(own) / 60 for own in times.values()]
    if len(minutes) < round_.smallest_group:
        return name_of(round_), len(minutes), None, None
    return name_of(round_), len(minutes), round(median(minutes), 1), round(sum(minutes))


def workshops(study: Study) -> Iterator[Block]:
    if not (
        rounds := [r for r in held_rounds(study) if r.format.has_votes and r.state in FINISHED]
    ):
        return
    yield Heading("Workshops")
    yield ToWrite("Where each workshop met, who led it, and how everyone was given a say.")
    header = ["Workshop", "Came", "Topics", "Voted on", "Votes undone", "Minutes", "Recorded"]
    yield Table("The workshops.", header, [_summary(round_) for round_ in rounds])
    for round_ in rounds:
        caption = f"Deciding votes. {name_of(round_)}."
        yield from supplementary(Table(caption, ["Topic", "Votes"], list(_votes(round_))))
        yield from _undecided(round_)


def _undecided(round_: Round) -> Iterator[Block]:
    if not (topics := list(round_.agenda.exclude(key__in=decided(round_)))):
        return
    late = sum(topic.aside == AgendaItem.Aside.NO_TIME for topic in topics)
    yield Paragraph(
        f"{name_of(round_)} left {count_of(len(topics), 'topic')} without a deciding vote"
        + f", {late} of them for lack of time" * bool(late)
        + "."
    )
    overruled = current_overrides(round_.study, round_.stage)
    later = round_.study.rounds.filter(
        stage=round_.stage, number__gt=round_.number, state__in=FINISHED
    )
    asked_again = dict(later.values_list("items__key", "number"))

    def settled(topic: AgendaItem) -> str:
        if row := overruled.get(topic.key):
            return f"By the team's decision: {row.reason}"
        if number := asked_again.get(topic.key):
            return f"Asked again in round {number}"
        return topic.get_fallback_display().removesuffix(", unless the team decides otherwise")

    yield Table(
        f"Topics that no vote decided. {name_of(round_)}.",
        ["Topic", "Why not", "How it was settled"],
        [(topic.label, NO_VOTE[topic.aside], settled(topic)) for topic in topics],
        supplementary=True,
    )


def _summary(round_: Round) -> Sequence[Cell]:
    events = list(round_.events.all())
    is_timed = events and not round_.study.is_simulated
    return (
        name_of(round_),
        turnout(round_).came or None,
        round_.agenda.count(),
        len(decided(round_)),
        round_.ballots.filter(undone=True).count() if events else None,
        round((events[-1].at - events[0].at).total_seconds() / 60) if is_timed else None,
        any(event.kind == Event.Kind.RECORDING for event in events) if events else None,
    )


def _votes(round_: Round) -> Iterator[Sequence[Cell]]:
    votes, stage = decided(round_), workshop_stage(round_)
    in_place = stage.decisions_in_place(round_)
    for topic in round_.agenda.filter(key__in=votes):
        vote = votes[topic.key]
        if is_hidden(topic, vote):
            decision = (
                in_place.get(topic.key) or stage.verdict_of(round_, vote, topic.before).decision
            )
            yield topic.label, f"{decision}. {WHY_HIDDEN}"
        elif isinstance(stage, FigureStage):
            yield topic.label, stage.summary_text(round_, topic.key, vote.summary)
        else:
            chosen = zip(topic.choices, vote.counts, strict=False)
            yield topic.label, "; ".join(f"{n} chose “{c['label']}”" for c, n in chosen if n)
