"""Stage 2 in a report, whether of a study or of a folder."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from elicitation.documents.blocks import (
    OURS,
    Block,
    Figure,
    Heading,
    Paragraph,
    Table,
    count_of,
    supplementary,
)
from elicitation.documents.charts import BLUE, GREY, Axis, Chart, Point, Scatter
from elicitation.maths.categories import Role
from elicitation.maths.rules import Rule, Used, When
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from structure.maths.consensus import CellConsensus, CellStatus
from structure.maths.graph import Link


def rules(settings: MethodSettings, words: Vocabulary) -> list[Rule]:
    cause, target, finding = map(words.one, (Role.BACKGROUND, Role.TARGET, Role.FINDING))
    response = f"Each {target} is also scored against the response to each treatment {OURS}."
    absent = "count" if settings.carry_absentees else "do not count"
    return [
        "Each panellist scores possible links: 0, no relationship; 1, sometimes a small effect; "
        "2, sometimes a large effect or always a small one; 3, always a large effect.",
        When(
            Used.ZERO_FOR_THE_REST,
            "A panellist may score the links that they think exist, then set all the rest to 0 in "
            f"one step. A link counts as 0 only once they have done so {OURS}.",
        ),
        When(
            Used.STANDARD_GRIDS,
            f"The grids are {cause} to {target}, and {target} to {finding}."
            + f" {response}" * words.has_treatments,
        ),
        When(Used.OWN_GRIDS, f"The team may choose which pairs of categories are scored {OURS}."),
        When(
            Used.PROPOSED_LINKS,
            "Links proposed between any two variables are scored one by one. “It runs the other "
            f"way” counts as 0, and from over a quarter it proposes the opposite link {OURS}.",
        ),
        f"A link's score is fixed at its median when it has {count_of(settings.quorum, 'score')} "
        f"(or all of a smaller panel's) and its IPR is at most {settings.fixed_ipr:g}. Otherwise "
        "it stays open.",
        When(
            Used.LINKS_AGAIN,
            "A later round asks only about open links. Its figures replace the earlier ones if at "
            f"least half as many people score the link. Absentees' earlier scores {absent}.",
        ),
        f"A link with enough scores is kept when its median is at least "
        f"{settings.keep_median:g} {OURS}.",
        When(Used.CYCLES, f"Where kept links form a cycle, the weakest is left out {OURS}."),
        f"Links are ordered by median × (1 − IPR ÷ 6) {OURS}. A variable takes its "
        f"{settings.max_parents} strongest causes. One with no link is "
        f"discarded{', unless it is a treatment' * words.has_treatments}.",
        When(Used.SERIOUS, "That limit never cuts a cause that the team marks serious."),
    ]


def consensus(
    cells: Iterable[CellConsensus], forward: Collection[Link], smallest_group: int
) -> Iterator[Block]:
    cells = [cell for cell in cells if cell.n or cell.hidden]
    shown = [cell for cell in cells if cell.hidden or cell.n >= smallest_group]
    shown.sort(key=lambda cell: -(cell.score or 0))
    yield Heading("Links")
    fixed = sum(cell.status is CellStatus.FIXED for cell in cells)
    yield Paragraph(
        f"The panel scored {count_of(len(cells), 'link')}, and reached a fixed score on {fixed}. "
        f"The structure has {count_of(len(forward), 'link')}."
        if cells
        else f"The team chose {count_of(len(forward), 'link')}. The panel has scored none."
    )
    yield from supplementary(_detail(shown, len(cells) - len(shown), forward))


def _detail(
    shown: list[CellConsensus], withheld: int, forward: Collection[Link]
) -> Iterator[Block]:
    if withheld:
        yield Paragraph(f"Links that too few people scored to show: {withheld}.")
    if any(cell.hidden for cell in shown):
        yield Paragraph("A dash stands for a figure that could point at someone. Its scores count.")
    if turned := [f"{' → '.join(c.link)} ({c.reversals} of {c.n})" for c in shown if c.reversals]:
        yield Paragraph(f"Said to run the other way: {'; '.join(turned)}.")
    if scored := [cell for cell in shown if cell.n]:
        yield _plot(scored)
    header = ["Cause", "Effect", "Scored by", "Median", "IPR", "Score", "Status"]
    for caption, wanted in (
        ("Links that go forward.", True),
        ("Links that do not go forward on their scores.", False),
    ):
        rows = [
            (*c.link, c.n or None, c.median, c.ipr, c.score, c.status.value)
            for c in shown
            if (c.link in forward) == wanted
        ]
        if wanted:
            unscored = sorted(set(forward) - {cell.link for cell in shown})
            rows += [(*link, None, None, None, None, "no figures") for link in unscored]
        yield Table(caption, header, rows)


def _plot(cells: Iterable[CellConsensus]) -> Figure:
    places = Counter((c.kept, float(c.median or 0), float(c.ipr or 0)) for c in cells)
    kept, others = (
        [Point(x, y, f"Links: {n}") for (side, x, y), n in sorted(places.items()) if side == wanted]
        for wanted in (True, False)
    )
    caption = "The links' medians and spreads. One mark may stand for several links."
    marks = [Scatter(others, "Not kept", GREY, "ring"), Scatter(kept, "Kept by the panel", BLUE)]
    chart = Chart(caption, Axis("Median score", 0, 3), Axis("IPR", 0, 3), marks, width=520)
    return Figure(caption, chart.svg())
