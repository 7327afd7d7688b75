"""A study's report and protocol, from what each app's plugin adds."""

from collections.abc import Iterable, Iterator

from django.utils import timezone

from elicitation.documents.blocks import Block, Document, Figure, Heading, Paragraph, Table
from elicitation.documents.common import software
from elicitation.documents.flow import flow_chart
from elicitation.documents.html import to_html
from elicitation.exchange.report.checklist import checklist
from elicitation.exchange.report.protocol import protocol
from elicitation.models import Study
from elicitation.registry import parts, plugins


def report_html(study: Study) -> str:
    return to_html(report_of(study))


def report_of(study: Study) -> Document:
    sections = {place: section for each in plugins() for place, section in each.sections.items()}
    blocks = [
        *(block for place in sorted(sections) for block in sections[place](study)),
        *software(),
    ]
    return _document(study, "Study report", [*blocks, *checklist(blocks)])


def protocol_of(study: Study) -> Document:
    return _document(study, "Study protocol", [*protocol(study), *software()])


def _document(study: Study, kind: str, blocks: Iterable[Block]) -> Document:
    day = timezone.localdate()
    return Document(study.title, f"{kind}, as of {day.day} {day:%B %Y}", list(blocks))


def out_of_date(study: Study) -> Iterator[Block]:
    """A table, so that the report's spreadsheets hold it too."""
    if rows := stale_parts(study):
        yield Heading("Parts of this report are out of date")
        yield Table("What is out of date, and why.", ["Part", "Why"], rows)


def stale_parts(study: Study) -> list[tuple[str, str]]:
    return [(str(part.title), why) for part in parts() if (why := part.why_stale(study))]


def flow(study: Study) -> Iterator[Block]:
    if steps := [step for each in plugins() for step in each.flow(study)]:
        yield Heading("Flow of variables and links")
        yield Figure("Variables and links at each step.", flow_chart(steps))


def robustness(study: Study) -> Iterator[Block]:
    blocks = [block for each in plugins() for block in each.robustness(study)]
    if any(not isinstance(block, Table) or block.rows for block in blocks):
        yield Heading("How firm the outcome is")
        yield Paragraph(
            "Each stage is worked out again from the answers that were given, taking the stages "
            "before it as they were. A threshold moves by the same step in every round. A real "
            "panel would have been asked other questions in later rounds, so these figures are "
            "a guide. The analysis is Delphinet's own."
        )
        yield from blocks
