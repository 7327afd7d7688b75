"""The study as it is planned, for an ethics committee."""

from collections.abc import Iterator, Sequence

from elicitation.documents import blocks as b
from elicitation.documents.blocks import count_of
from elicitation.documents.common import PERCENTILES, settings_table
from elicitation.exchange.report.sections import (
    ANONYMITY,
    FREEZING,
    day,
    held_rounds,
    name_of,
    scope,
)
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from elicitation.models.round import State
from elicitation.registry import plugins, rules_of
from elicitation.rounds.stage import Stage, stages
from elicitation.rounds.workshops.stage import FigureStage

WEEKS_A_ROUND = 2
ROOM = (
    "A workshop is not anonymous. Those present see who attends and hear what each person says. "
    "Votes are cast in private, and only their totals are shown.",
    "A workshop may be recorded. Delphinet makes and stores no recording: it notes when the "
    "facilitator's recording starts, so that the minutes can point into it.",
)
SEALING = (
    "Whoever holds the server's database or a backup could join names to answers. Sealing the "
    "study removes the panel's names, addresses and records of consent from the database. "
    "Earlier backups keep them until those backups are deleted."
)
ROOM_CONSENT = (
    "I understand that a workshop is not anonymous: others there will know what I say.",
    "I agree to workshops that I attend being recorded.",
)


def protocol(study: Study) -> Iterator[b.Block]:
    words = Vocabulary.of(study)
    yield b.Heading("Purpose and design")
    yield b.Paragraph(
        f"A panel of {words.experts} builds a Bayesian network by a modified Delphi procedure. It "
        "chooses the variables, scores the links between them and estimates how often things "
        f"happen. The network is then compared with how {words.experts} judge scenarios."
    )
    yield from scope(study)
    yield b.ToWrite("The aim, the investigators, the sponsor and the funding.")
    yield b.ToWrite("How many panellists are sought, how they are found, and any payment.")
    yield from _method(study)
    yield from _timetable(study)
    yield b.Heading("Sample questions")
    yield from (block for each in plugins() for block in each.samples(study))
    yield b.Heading("Anonymity, workshops and recording")
    yield from map(b.Paragraph, (ANONYMITY, *ROOM))
    yield b.Paragraph(SEALING)
    if study.keep_until:
        yield b.Paragraph(
            f"After {study.keep_until} the site seals the study and deletes any "
            f"datasets of {words.cases}."
        )
    yield b.ToWrite("Who holds the server and any recordings, and when each is deleted.")
    yield from _consent(study)


def _planned(study: Study) -> list[Stage]:
    return [stage for stage in stages().values() if stage.is_planned(study)]


def _method(study: Study) -> Iterator[b.Block]:
    yield b.Heading("Method and thresholds")
    yield b.Paragraph(f"{FREEZING} {PERCENTILES}")
    if held_rounds(study):
        yield b.Paragraph("Rounds have already opened. The report gives the settings they used.")
    for stage in _planned(study):
        if rules := rules_of(stage.key, study.method, Vocabulary.of(study)):
            yield b.Heading(str(stage.title), 2)
            yield b.Bullets(rules)
    yield settings_table(study.method)


def _timetable(study: Study) -> Iterator[b.Block]:
    yield b.Heading("Timetable")
    rows: list[Sequence[b.Cell]] = []
    for stage in _planned(study):
        # The protocol holds no workshop on figures.
        meets = stage.holds_workshops and not isinstance(stage, FigureStage)
        for kind in ("Online round", "Workshop or second round")[: 1 + meets]:
            first = len(rows) * WEEKS_A_ROUND + 1
            weeks = f"{first} to {first + WEEKS_A_ROUND - 1}"
            rows.append((weeks, str(stage.title), kind, str(stage.task)))
    yield b.Table("A suggested timetable.", ["Weeks", "Stage", "Step", "Task"], rows)
    yield b.Paragraph(
        "Probability questions take each panellist about "
        f"{count_of(study.method.minutes_each, 'minute')}."
    )
    yield b.Table(
        "Rounds so far.",
        ["Round", "Opened", "Closes or closed"],
        [
            (name_of(round_), day(round_.opened_at), day(round_.closed_at or round_.deadline))
            for round_ in study.rounds.exclude(state=State.CANCELLED).order_by("pk")
        ],
    )
    yield b.ToWrite("The start date, and any change to the suggested weeks.")


def _consent(study: Study) -> Iterator[b.Block]:
    text = study.consent_texts.latest()
    yield b.Heading("Information sheet")
    yield b.Paragraph(f"Version {text.version}, which each person reads before their first round.")
    for is_heading, words in b.passages(text.information):
        yield b.Heading(words, 2) if is_heading else b.Paragraph(words)
    yield b.Heading("Consent")
    if questions := [line for line in text.eligibility.splitlines() if line.strip()]:
        yield b.Paragraph("To be eligible, a person must answer yes to each of these:")
        yield b.Bullets(questions)
    yield b.Paragraph("Each person agrees to this statement, and the date is recorded:")
    yield b.Paragraph(text.statement)
    yield b.Heading("Workshop information and consent, to sign on paper", 2)
    yield from map(b.Paragraph, (ROOM[0], "A workshop may be recorded."))
    yield from (b.Paragraph(f"☐ {line}") for line in ROOM_CONSENT)
    yield b.Paragraph("Name: __________________  Signature: __________________  Date: __________")
