"""What the ACCORD and CREDES reporting guidelines ask for, in Delphinet's words."""

from collections.abc import Iterator, Sequence

from elicitation.documents.blocks import TO_WRITE, Block, Heading, Paragraph, Table, ToWrite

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
    ("Items added, changed or removed, with reasons", BOTH, RESULTS[:2]),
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
