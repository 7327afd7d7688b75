"""A study's report and protocol, from what each app's plugin adds, with a reporting checklist."""

from collections.abc import Iterable, Iterator, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from elicitation.documents.blocks import (
    TO_WRITE,
    Block,
    Document,
    Figure,
    Heading,
    Paragraph,
    Table,
    ToWrite,
    supplementary,
)
from elicitation.documents.common import software
from elicitation.documents.flow import flow_chart
from elicitation.documents.supplement import with_supplement
from elicitation.documents.writers import to_html
from elicitation.exchange.report.protocol import protocol
from elicitation.maths.memo import memoising
from elicitation.models import Study
from elicitation.registry import Status, StudyPart, parts, plugins

BOTH, ACCORD, CREDES = "Both", "ACCORD", "CREDES"
RESULTS = ("Variables", "Links", "Statements", "Fits")
# What is asked, by which guideline, and the sections that answer it. None do if data cannot.
ASKED: tuple[tuple[str, str, tuple[str, ...]], ...] = (
    ("A title that names the consensus method", ACCORD, ()),
    ("The aim, its audience, and why consensus was the right approach", BOTH, ()),
    ("Registration of the protocol", ACCORD, ()),
    ("Who steered the study, and their experience", ACCORD, ()),
    ("How panellists were chosen and approached", BOTH, ()),
    ("The part played by patients and the public", ACCORD, ()),
    ("The evidence gathered beforehand, and what the panel was shown of it", BOTH, ()),
    ("Piloting of the questions", BOTH, ()),
    ("The procedure, and how answers were given and analysed", BOTH, ("Methods",)),
    ("What counted as consensus, and what became of items without it", BOTH, ("Methods",)),
    ("Why those thresholds were chosen, and why the rounds stopped", BOTH, ()),
    ("Anonymity, and feedback between rounds", BOTH, ("Methods",)),
    ("Payment or other encouragement to take part", ACCORD, ()),
    ("How the team avoided steering the panel", CREDES, ()),
    ("The panel's size and make-up", BOTH, ("The panel",)),
    ("Dates, and how many answered each round", BOTH, ("Rounds and response rates",)),
    ("Meetings of the panel", ACCORD, ("Workshops",)),
    ("A flow chart of the steps", CREDES, ("Flow of variables and links",)),
    ("Results, including items that were not agreed", BOTH, RESULTS),
    ("Items added, changed or removed, with reasons", BOTH, (*RESULTS[:2], "Edits and versions")),
    ("Departures from the protocol, with reasons", BOTH, ()),
    ("Checking of the result from outside the panel", CREDES, ("Validation",)),
    ("Strengths, limitations, and conclusions beside other evidence", BOTH, ()),
    ("Funding, conflicts of interest and endorsements", BOTH, ()),
    ("How the result will be published and shared", CREDES, ()),
)


def checklist(blocks: Sequence[Block]) -> Iterator[Block]:
    present = {block.text for block in blocks if isinstance(block, Heading) and block.level == 1}
    yield Heading("Reporting guidelines")
    yield Paragraph(
        "This table paraphrases ACCORD (Gattrell et al., PLOS Medicine, 2024) and CREDES (Jünger "
        "et al., Palliative Medicine, 2017). It has not been checked against them item by item, "
        "so authors must check their paper against the published checklists."
    )
    rows = [(asked, source, _where(sections, present)) for asked, source, sections in ASKED]
    yield Table("Where each topic is answered.", ["Topic", "Guideline", "Where"], rows)
    yield ToWrite("Each topic marked above, and the discussion.")


def _where(sections: Sequence[str], present: set[str]) -> str:
    if not sections:
        return f"{TO_WRITE} this"
    return "; ".join(name for name in sections if name in present) or "Nothing to report so far"


class ReportPart(StudyPart):
    key = "report"
    title = gettext_lazy("Protocol and report")
    order = 900
    optional = True

    def status(self, study: Study) -> Status:
        return Status(_("A protocol for the ethics committee, and a report of the study so far."))


def report_html(study: Study) -> str:
    return to_html(report_of(study))


@memoising()
def report_of(study: Study) -> Document:
    sections = {place: section for each in plugins() for place, section in each.sections.items()}
    blocks = [
        *(block for place in sorted(sections) for block in sections[place](study)),
        *supplementary(software()),
    ]
    blocks += supplementary(checklist(blocks))
    return _document(study, "Study report", with_supplement(blocks))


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
        caption = "Variables and links at each step, with all that was added (+) or left out (−)."
        yield Figure(caption, flow_chart(steps))


def robustness(study: Study) -> Iterator[Block]:
    blocks = [block for each in plugins() for block in each.robustness(study)]
    if any(not isinstance(block, Table) or block.rows for block in blocks):
        yield Heading("How firm the outcome is")
        how = Paragraph(
            "Each stage is worked out again from the answers that were given, taking the stages "
            "before it as they were. A threshold moves by the same step in every round. A real "
            "panel would have been asked other questions in later rounds, so these figures are "
            "a guide. The analysis is Delphinet's own."
        )
        yield from supplementary([how, *blocks])
