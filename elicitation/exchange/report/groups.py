"""The report's section on where the panel's groups differ."""

from collections.abc import Iterator

from elicitation.documents.blocks import OURS, Block, Cell, Heading, Paragraph, Table, supplementary
from elicitation.errors import quoted
from elicitation.models import Study
from elicitation.rounds.queries.by_group import HOW_FLAGGED, as_table, compare_groups, is_compared
from elicitation.rounds.stage import stages


def groups(study: Study) -> Iterator[Block]:
    if not study.groups:
        return
    yield Heading("Groups")
    yield Paragraph(
        f"The panel's groups were {quoted(study.groups)}. Figures by group are given only where "
        f"every group shown, and the remainder, has 3 answers or none {OURS}. {HOW_FLAGGED}"
    )
    counts: list[list[Cell]] = []
    tables = []
    for stage in stages().values():
        for round_ in filter(is_compared, stage.finished_rounds(study).exclude(snapshot=None)):
            name = f"{stage.title_in(study)}, round {round_.number}{round_.format.name_suffix}"
            if not (shown := compare_groups(round_)):
                continue
            flagged = [each for each in shown if each.differs]
            counts.append([name, len(shown), len(flagged)])
            headings, cells = as_table(flagged)
            rows = [[c.item, c.figure, *row] for c, row in zip(flagged, cells, strict=True)]
            header = ["Item", "Figure", *headings]
            tables.append(Table(f"Where the groups differ: {name}.", header, rows))
    yield Table("Figures compared between groups.", ["Round", "Compared", "Flagged"], counts)
    yield from supplementary(tables)
