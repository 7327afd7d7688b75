"""Statements in the example study, on paper, in the report and in a study folder."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from random import Random
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from elicitation.documents.blocks import Block, Bullets, Cell, Heading, Paragraph, Table, count_of
from elicitation.documents.common import moved, neighbours
from elicitation.exchange.example.simulation import Simulation
from elicitation.exchange.paper.booklets import Paper, PaperQuestion, TypedBoxes
from elicitation.exchange.transfer.base import Rows, Store, Transfer
from elicitation.exchange.transfer.people import AnswerSet, labelled
from elicitation.exchange.transfer.rounds import final_rounds, settled_people
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import read_groups
from elicitation.files.notes import note
from elicitation.maths.names import name_key
from elicitation.maths.rules import Rule, Used, When
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Item, Panellist, Round, Study, User
from elicitation.models.ids import Ids
from elicitation.models.round import FINISHED, State
from elicitation.rounds.actions.lifecycle import open_round
from elicitation.rounds.workshops.actions import draft_workshop
from elicitation.statements.actions import import_survey, save_list, wording_for
from elicitation.statements.files.exported import RATINGS, VERDICTS
from elicitation.statements.files.surveys import read_survey
from elicitation.statements.maths import RAND, Finding, RatingSummary, figures_of
from elicitation.statements.models import Statement, StatementList
from elicitation.statements.queries import (
    STAGE,
    StatementResult,
    in_words,
    restore_versions,
    results_of,
    scale_of,
)
from elicitation.statements.stored import (
    StatementPayload,
    StatementsContext,
    StatementsSnapshot,
    remapped_key,
)

LIST = {
    "title": "Care in the first six weeks (model-written)",
    "question": "How appropriate is this for an adult with new low back pain?",
    "low_label": "Highly inappropriate",
    "high_label": "Highly appropriate",
}
# The ratings that the panel takes turns to give.
SIMULATED_RATINGS = {
    "Refer the same day if there is new saddle numbness.": (9, 9, 8),
    "Advise a week of bed rest.": (1, 2, 1, 3),
    "Order an MRI scan for leg pain that has lasted four weeks.": (2, 8, 1, 9, 3, 8),
    "Offer manual therapy alongside exercise.": (5, 6, 7, 4, 6),
}
HIGH_END = "The high end is the share whose rating lies in the top band of its scale."
HEADER = ("Statement", "Scale", "Rated", "Median", "P30", "P70", "High end (%)", "Verdict")


def respond(round_: Round, person: int, chance: Random) -> Iterator[tuple[str, object]]:
    for key, text in round_.items.values_list("key", "label"):
        yield key, SIMULATED_RATINGS[text][person % len(SIMULATED_RATINGS[text])]


def complete(simulation: Simulation) -> None:
    new = StatementList(study=simulation.study)
    save_list(statement_list=new, fields=LIST, texts=list(SIMULATED_RATINGS), by=simulation.by)
    simulation.hold_round(STAGE, respond)
    if simulation.is_under_way:
        workshop = draft_workshop(study=simulation.study, stage=STAGE, by=simulation.by)
        open_round(round_=workshop, by=simulation.by)


class StatementsPaper(Paper):
    letter = "S"

    def instructions(self) -> list[str]:
        return [_("Rate each statement with a whole number.")]

    def questions(self, person: Panellist) -> Iterator[PaperQuestion]:
        for item in self.round.items.all():
            asked, scale = StatementPayload.of(item).list, scale_of(item)
            ends = {"low": in_words(item, scale.low), "high": in_words(item, scale.high)}
            preamble = f"{asked.question}\n" + _("From %(low)s to %(high)s.") % ends
            note = StatementPayload.of(item).note
            yield PaperQuestion(item, asked.title, item.label, (_("Rating"),), note, preamble)

    def value(self, question: PaperQuestion, typed: TypedBoxes) -> int | None:
        scale = scale_of(question.item)
        return typed.whole_in(question.boxes[0], scale.low, scale.high)


def rules(settings: MethodSettings, words: Vocabulary) -> list[Rule]:
    band = settings.statement_band
    end = f"the {band} scores at one end" if band else "one side of the middle"
    unsure = "counts" if settings.statement_counts_unsure else "does not count"
    return [
        When(
            Used.RAND_SCALE,
            "On a 1–9 scale the RAND/UCLA rule applies: there is disagreement when "
            "P70 − P30 exceeds 2.35 + 1.5 × |5 − (P30 + P70) ÷ 2|. Without disagreement, "
            f"a median of {settings.appropriate_median:g} or more is appropriate and one "
            f"under {settings.inappropriate_median:g} is inappropriate. All else is uncertain.",
        ),
        When(
            Used.OTHER_SCALES,
            f"On a scale other than 1–9, a statement is agreed when "
            f"{settings.statement_percent:g}% choose {end}. "
            f"“Don't know” {unsure} in the total.",
        ),
        f"A verdict needs {count_of(settings.quorum, 'rating')}, or all of a smaller panel's.",
    ]


def rules_used(study: Study) -> set[Used]:
    items = Item.objects.filter(round__study=study, round__stage=STAGE)
    asked = items.exclude(round__state__in=[State.DRAFT, State.CANCELLED])
    return {Used.RAND_SCALE if scale_of(item) == RAND else Used.OTHER_SCALES for item in asked}


def _rounds(study: Study) -> list[Round]:
    return list(study.rounds.filter(stage=STAGE, state__in=FINISHED, snapshot__isnull=False))


def statements(study: Study) -> Iterator[Block]:
    if rounds := _rounds(study):
        yield Heading("Statements")
    for round_ in rounds:
        rows = [_row(result) for result in results_of(round_)]
        yield Table(f"Statements, round {round_.number}. {HIGH_END}", HEADER, rows)


def _row(result: StatementResult) -> Sequence[Cell]:
    if (f := result.figures) is None:
        return (result.item.label, *[None] * 6, "too few rated it")
    high = None if f.share_high is None else 100 * f.share_high
    return (result.item.label, str(f.scale), f.n, f.median, f.p30, f.p70, high, f.verdict.value)


def _verdict(f: RatingSummary, settings: MethodSettings, panel_size: int) -> Finding:
    """A verdict whose counts are hidden stays as it is."""
    if f.unsure is None:
        return f.verdict
    return figures_of(f.scale, f.counts, f.unsure, settings, panel_size).verdict


def thresholds(study: Study) -> Iterator[Block]:
    rounds = _rounds(study)
    latest = {r.item.key: (r.figures, on) for on in rounds for r in results_of(on) if r.figures}
    scales = {figures.scale for figures, _ in latest.values()}
    steps: dict[str, Sequence[float]] = {}
    if RAND in scales:
        steps["appropriate_median"] = (-0.5, 0.5)
    if scales - {RAND}:
        steps["statement_percent"] = (-5, 5)
    if steps:
        yield neighbours(
            "Statements endorsed",
            rounds[-1].method,
            steps,
            lambda step: [
                key
                for key, (f, on) in latest.items()
                if _verdict(f, moved(on.method, step), on.panel_size)
                in (Finding.APPROPRIATE, Finding.ACCEPTED)
            ],
        )


def samples(study: Study) -> Iterator[Block]:
    for own in study.statement_lists.all():
        yield Heading(own.title, 2)
        yield Paragraph(f"{own.question} {own.low}: {own.low_label}. {own.high}: {own.high_label}.")
        yield Bullets([each.text for each in own.statements.exclude(position=None)[:3]])


class StatementsTransfer(Transfer):
    stage, typed_tables = STAGE, ("statements",)
    rows = (
        Rows(
            StatementList,
            "title question low high low_label high_label is_asked version",
            template="statements",
        ),
        Rows(
            Statement,
            "statement_list text note position",
            study="statement_list__study",
            template="statements",
            in_template=Q(position__isnull=False),
        ),
    )
    stored = (StatementsContext, StatementPayload, StatementsSnapshot)

    def key(self, key: str, ids: Ids) -> str:
        return remapped_key(key, ids)

    def term(self, term_id: int, ids: Ids) -> int:
        return ids.mention(Statement, term_id)

    def settle(self, round_: Round, people: list[AnswerSet]) -> list[AnswerSet]:
        """Only what the round's figures rest on."""
        shown = {r.item.key for r in results_of(round_) if r.figures and r.figures.n}
        for person in people:
            person.by_ballot = {
                ballot: {
                    key: score
                    for key, score in by_key.items()
                    if key in shown and (score is not None or round_.format.counts_abstentions)
                }
                for ballot, by_key in person.by_ballot.items()
            }
        return people

    def imported(self, study: Study) -> None:
        restore_versions(study.statement_lists.all(), Item.objects.all())

    def tables(self, study: Study) -> dict[str, str]:
        rounds = final_rounds(study, STAGE)
        files: dict[str, str] = {}
        rows = [row for round_ in rounds for row in _ratings(round_)]
        if verdicts := [row for round_ in rounds for row in _verdicts(round_)]:
            files |= VERDICTS.write(verdicts)
        if rows or verdicts:
            files |= RATINGS.write(rows)
        return files

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        return [lambda: _read(folder)] if folder.has("statements") else []


def _names(items: Collection[Item]) -> dict[str, str]:
    """By key. A statement that two lists share is followed by its list's title."""
    uses = Counter(name_key(item.label) for item in items)
    return {
        item.key: item.label
        + f" ({StatementPayload.of(item).list.title})" * (uses[name_key(item.label)] > 1)
        for item in items
    }


def _verdicts(round_: Round) -> Iterator[list[Any]]:
    results = results_of(round_)
    names = _names([result.item for result in results])
    for result in results:
        if (figures := result.figures) and not figures.n:
            scale, name = figures.scale, names[result.item.key]
            yield [round_.number, name, figures.verdict.value, scale.low, scale.high]


def _ratings(round_: Round) -> Iterator[list[Any]]:
    items = {item.key: item for item in round_.items.all()}
    names = _names(items.values())

    def row(key: str, score: int | None) -> tuple[Any, ...]:
        scale = scale_of(items[key])
        return names[key], "don't know" if score is None else score, scale.low, scale.high

    people = ((p.group, [row(*pair) for pair in p.answers.items()]) for p in settled_people(round_))
    return labelled(round_, people)


def _read(folder: StudyFolder) -> Store:
    survey = read_survey(folder)
    for text in survey.notes:
        note(f"statements: {text}")

    def store(study: Study, by: User) -> None:
        fields = wording_for(survey.scale, survey.labels) | vars(survey.scale)
        statement_list = StatementList(study=study, title=_("Statements"), **fields)
        import_survey(
            survey=survey, statement_list=statement_list, by=by, group_of=read_groups(folder)
        )

    return store
