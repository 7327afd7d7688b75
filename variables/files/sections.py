"""Stage 1 in a report, whether of a study or of a folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from elicitation.documents.blocks import OURS, Block, Figure, Heading, Paragraph, Table
from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Chart, Point, Scatter
from elicitation.maths.categories import Categories
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from variables.maths.consensus import VariableStatus


@dataclass(frozen=True)
class VariableRow:
    name: str
    category: str | None
    status: str
    share: Fraction | None
    ranks: Sequence[float | Fraction | None]  # The median, the IPR and the score.
    forward: bool


def rules(settings: MethodSettings, words: Vocabulary) -> list[str]:
    treatments = ", agreed treatments" * words.has_treatments
    return [
        "Each panellist sorts variables into a list for each of the study's categories, "
        "and orders each list. A rank runs from 1 at the top to 0 at the bottom.",
        f"A variable is agreed when more than {settings.agreement_percent:g}% choose the same "
        f"list, and at least {settings.quorum} of the panel (or all of a smaller one) place it.",
        f"Otherwise it is contested when more than {settings.contested_percent:g}% place it "
        f"anywhere, and else dropped {OURS}.",
        f"Those who mark it outside their expertise are left out of its shares {OURS}.",
        f"Its score is median rank × (1 − IPR ÷ 2) {OURS}.",
        f"The {settings.max_variables} agreed variables with the highest scores go forward, with "
        f"ties{treatments} and agreed serious conditions besides.",
    ]


def categories_table(categories: Categories) -> Table:
    return Table(
        "The study's categories.",
        ["Category", "Role", "Definition", "Example"],
        [(each.name, each.role.value, each.definition, each.example) for each in categories],
    )


def consensus(rows: Sequence[VariableRow], categories: Categories) -> Iterator[Block]:
    yield Heading("Variables")
    yield categories_table(categories)
    yield Paragraph("A dash stands for a figure that could point at someone.")
    yield Table(
        "Consensus on variables, after the last final round.",
        ["Variable", "List", "Status", "Share (%)", "Median rank", "IPR", "Score", "Forward"],
        [
            (r.name, r.category, r.status, r.share and 100 * r.share, *r.ranks, r.forward)
            for r in rows
        ],
    )
    marks = [
        Scatter(_points(rows, VariableStatus.AGREED), "Agreed", BLUE),
        Scatter(_points(rows, VariableStatus.CONTESTED), "Contested", ORANGE, "diamond"),
        Scatter(_points(rows, VariableStatus.DROPPED), "Dropped", GREY, "ring"),
    ]
    if marks := [mark for mark in marks if mark.points]:
        caption = "Each variable's share and score."
        axes = Axis("Chose its commonest list (%)"), Axis("Score", 0, 1)
        yield Figure(caption, Chart(caption, *axes, marks, width=520).svg())


def _points(rows: Sequence[VariableRow], status: VariableStatus) -> list[Point]:
    return [
        Point(float(100 * row.share), float(score), row.name)
        for row in rows
        if row.status == status and row.share and (score := row.ranks[2]) is not None
    ]
