"""Stage 1 in a report, whether of a study or of a folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from elicitation.documents.blocks import (
    OURS,
    Block,
    Figure,
    Heading,
    Table,
    supplementary,
)
from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Chart, Point, Scatter
from elicitation.maths.categories import Categories
from elicitation.maths.rules import Rule, Used, When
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
    goes_as: str | None  # The code of the category in which it goes forward, if it does.


def rules(settings: MethodSettings, words: Vocabulary) -> list[Rule]:
    treatments = " and agreed treatments" * words.has_treatments
    return [
        "Each panellist sorts variables into a list for each of the study's categories, "
        "and orders each list. A rank runs from 1 at the top to 0 at the bottom.",
        f"A variable is agreed when more than {settings.agreement_percent:g}% choose the same "
        f"list, and at least {settings.quorum} of the panel (or all of a smaller one) place it.",
        f"Otherwise it is contested when more than {settings.contested_percent:g}% place it "
        f"anywhere, and else dropped {OURS}.",
        When(
            Used.ABSTAINING,
            f"Those who mark it outside their expertise are left out of its shares {OURS}.",
        ),
        When(
            Used.SUGGESTIONS,
            "Panellists may suggest variables in the first round. The team accepts or declines "
            "each, and an accepted one starts as contested, since nobody else saw it.",
        ),
        When(
            Used.MERGES,
            "The team merges duplicates. A person who placed both counts once, at the higher "
            "position.",
        ),
        When(
            Used.VARIABLES_AGAIN,
            "In a later round an agreed variable keeps its category, and the lists are ranked "
            "again. The last round's limit decides what goes forward.",
        ),
        When(
            Used.VARIABLES_WORKSHOP,
            "In a workshop, a private vote after discussion gives a variable its shares.",
        ),
        f"A variable's score is median rank × (1 − IPR ÷ 2) {OURS}.",
        f"The {settings.max_variables} agreed variables with the highest scores go forward, with "
        f"ties{treatments} besides.",
        When(Used.SERIOUS, "An agreed variable that the team marks serious goes forward too."),
    ]


def categories_table(categories: Categories) -> Table:
    return Table(
        "The study's categories.",
        ["Category", "Role", "Definition", "Example"],
        [(each.name, each.role.value, each.definition, each.example) for each in categories],
    )


def consensus(rows: Sequence[VariableRow], categories: Categories) -> Iterator[Block]:
    yield Heading("Variables")
    forward = {c.name: [r.name for r in rows if r.goes_as == c.code] for c in categories}
    yield Table(
        "Variables that went forward, with the highest scores first.",
        ["Category", "Number", "Variables"],
        [(name, len(own), "; ".join(own)) for name, own in forward.items() if own],
    )
    yield from supplementary(_detail(rows, categories))


def _detail(rows: Sequence[VariableRow], categories: Categories) -> Iterator[Block]:
    names = {each.code: each.name for each in categories}
    yield categories_table(categories)
    yield Table(
        "Consensus on variables, after the last final round. A dash stands for a figure that "
        "does not exist, or could point at someone.",
        ["Variable", "List", "Status", "Share (%)", "Median rank", "IPR", "Score", "Forward"],
        [
            (
                r.name,
                names.get(r.category or ""),
                r.status,
                r.share and 100 * r.share,
                *r.ranks,
                bool(r.goes_as),
            )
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
