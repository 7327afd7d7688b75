"""Stage 3 in the protocol and the methods. Its results are the network's fits."""

from collections.abc import Iterator

from elicitation.documents.blocks import (
    OURS,
    Block,
    Heading,
    Paragraph,
    Table,
    ToWrite,
    supplementary,
)
from elicitation.languages import in_language
from elicitation.maths.rules import Used
from elicitation.models import Study
from elicitation.models.round import State
from probabilities.files.sections import rules_for
from probabilities.queries.answers import finished_rounds, rows_of
from probabilities.queries.discussion import is_discussion
from probabilities.queries.items import STAGE
from probabilities.queries.planner import single_cause_questions
from probabilities.stored import Discussion
from probabilities.wording import question_text
from structure.handover import chosen_structure
from structure.maths.graph import Link, Structure
from variables.handover import sample_name
from variables.maths.definitions import Category, Definition


def samples(study: Study) -> Iterator[Block]:
    chosen = chosen_structure(study)
    structure = chosen.structure if chosen else _imagined(study)
    questions = single_cause_questions(structure)
    yield Heading("Probabilities", 2)
    for question in dict.fromkeys(questions[:1] + questions[-1:]):
        words = study.population, study.improvement, study.cases
        with in_language(study.language):
            text = question_text(structure, question, *words)
        yield Paragraph(text)


def rules_used(study: Study) -> Iterator[Used]:
    if chosen := chosen_structure(study):
        yield from rules_for(chosen.structure.variables)
    held = study.rounds.filter(stage=STAGE).exclude(state__in=[State.DRAFT, State.CANCELLED])
    if not all(round_.traits.held_elsewhere for round_ in held):
        yield Used.SHARED_OUT
    for place, kind in enumerate(map(Discussion.of, finished_rounds(study))):
        if kind.discussion:
            yield Used.DISCUSSION
        elif place:
            yield Used.PROBABILITIES_AGAIN
            if kind.asked_again:
                yield Used.SENT_BACK


def discussions(study: Study) -> Iterator[Block]:
    if not (rounds := list(filter(is_discussion, finished_rounds(study)))):
        return
    yield Heading("Departures from the protocol")
    yield Paragraph(
        f"The panel discussed some of the probabilities {OURS}. This is a departure from the "
        "protocol, which holds no discussion of them. Everyone saw the group's figures and "
        "reasons, and gave a lowest, a highest and then a best figure. Their best figures "
        "replaced a question's earlier answers where at least half as many people gave one. "
        "Those answers are not independent, so their agreement narrows no interval."
    )
    rows = [(r.number, row.label, row.answers) for r in rounds for row in rows_of(r)]
    yield from supplementary(
        Table("Questions that were discussed.", ["Round", "Question", "Answers"], rows)
    )
    yield ToWrite("Why the discussion was held.")


def _imagined(study: Study) -> Structure:
    cause = Definition(sample_name(study, Category.RISK, "[a cause]"), Category.RISK)
    name = sample_name(study, Category.JUDGEMENT, "[an effect]")
    return Structure((cause, Definition(name, Category.JUDGEMENT)), (Link(cause.name, name),))
