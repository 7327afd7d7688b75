"""Accuracy against patients in the report."""

from collections.abc import Iterator

from elicitation.documents.blocks import Block, Heading, Paragraph, Table, ToWrite, supplementary
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from validation.accuracy.actions import KIND
from validation.accuracy.queries.sections import accuracy_blocks
from validation.queries import stale_note


def accuracy(study: Study) -> Iterator[Block]:
    """The latest analysis of each dataset, version and condition."""
    rows = study.analyses.filter(kind=KIND, result__isnull=False).values_list(
        "dataset", "dataset__name", "version__number", "result"
    )
    latest = {
        (dataset, name, number, result.get("target"), result.get("state")): result
        for dataset, name, number, result in rows
        if result
    }
    words = Vocabulary.of(study)
    if latest:
        yield Heading(f"Accuracy against {words.cases}")
        yield Paragraph(
            "ROC areas have DeLong's 95% intervals, and proportions have Wilson's. A missing "
            "finding was left unobserved. The latest analysis of each dataset, version and "
            f"condition is given: {len(latest)} of the {len(rows)} that were run."
        )
        yield ToWrite(f"Where the {words.cases} came from, and how each outcome was established.")
    for (_, name, number, *_condition), result in latest.items():
        yield Heading(f"Version {number} on “{name}”", 2)
        yield from stale_note(study, number)
        blocks = list(accuracy_blocks(result, words))
        # The main text ends with the table of measures, if there were enough records for them.
        end = next((n + 1 for n, block in enumerate(blocks) if isinstance(block, Table)), 1)
        end = end if result.get("roc") else 1
        yield from (*blocks[:end], *supplementary(blocks[end:]))
        if not (result.get("roc") or result.get("refused")):
            yield Paragraph("Too few had the condition, or lacked it, to measure discrimination.")
