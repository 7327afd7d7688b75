"""The report's list of all that the team changed, whether or not it still stands."""

from collections.abc import Iterator

from elicitation.documents.blocks import Block, Heading, Table, supplementary
from elicitation.exchange.report.sections import day
from elicitation.models import Study
from elicitation.registry import plugins


def edits(study: Study) -> Iterator[Block]:
    made = sorted((edit for each in plugins() for edit in each.edits(study)), key=lambda e: e.at)
    if not made:
        return
    yield Heading("Edits and versions")
    yield from supplementary(
        Table(
            "Every overrule, rewording and version, in order. A later one may undo an earlier.",
            ["Date", "Subject", "Change", "Reason"],
            [(day(at), *rest) for at, *rest in made],
        )
    )
