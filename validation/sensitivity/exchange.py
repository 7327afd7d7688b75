"""What matters most, in the report."""

from collections.abc import Iterator

from bnbuild.handover import current_network
from elicitation.documents.blocks import OURS, Block, Figure, Heading, Paragraph, supplementary
from elicitation.errors import InputError
from elicitation.models import Study
from validation.queries import stale_note
from validation.sensitivity.queries import what_matters


def report(study: Study) -> list[Block]:
    return supplementary(_blocks(study))


def _blocks(study: Study) -> Iterator[Block]:
    if (version := current_network(study)) is None:
        return
    yield Heading("What matters most")
    yield from stale_note(study, version.number)
    try:
        found = what_matters(version, {})
    except InputError as error:  # A network that is too dense must not stop the report.
        yield Paragraph(str(error))
        return
    stated = " A range marked as stated halves and doubles the odds." * found.has_stated_range
    yield Paragraph(
        f"Before any finding, version {version.number} gives “{found.name}” {found.chance}. Local "
        "prevalences apply where the team set them. One at a time, each answer was moved across "
        "its 90% interval, with the rows inferred from it, and each finding was given each of its "
        f"states {OURS}.{stated}"
    )
    for section in found.sections(linked=False):
        if section.count:
            yield Figure(section.chart.description, section.chart.svg())
            yield section.table
