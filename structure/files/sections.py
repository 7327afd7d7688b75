"""Stage 2 in a report, whether of a study or of a folder."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from elicitation.documents.blocks import OURS, Block, Figure, Heading, Paragraph, Table, count_of
from elicitation.documents.charts import BLUE, GREY, Axis, Chart, Point, Scatter
from elicitation.maths.categories import Role
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from structure.maths.consensus import CellConsensus
from structure.maths.graph import Link


def rules(settings: MethodSettings, words: Vocabulary) -> list[str]:
    cause, target, finding = map(words.one, (Role.BACKGROUND, Role.TARGET, Role.FINDING))
    response = f"Each {target} is also scored against the response to each treatment {OURS}."
    absent = "count" if settings.carry_absentees else "do not count"
    return [
        "Each panellist scores possible links from 0 (no relationship) to 3 (always a large "
        f"effect). The standard grids are {cause} to {target}, and {target} to {finding}.",
        *[response] * words.has_treatments,
        f"With {count_of(settings.quorum, 'score')} (or all of a smaller panel's), "
        f"a link's score is fixed at "
        f"its median when its IPR is at most {settings.fixed_ipr:g}. Otherwise it stays open.",
        "A later round asks only about open links. Its figures replace the earlier ones if at "
        f"least half as many people score the link. Absentees' earlier scores {absent}.",
        f"A link is kept when its median is at least {settings.keep_median:g} {OURS}.",
        "A study may score other grids, and a list of proposed links. “It runs the other way” "
        f"counts as 0, and from over a quarter it proposes the opposite link {OURS}.",
        f"Where kept links form a cycle, the weakest is left out {OURS}.",
        f"Links are ordered by median × (1 − IPR ÷ 6) {OURS}. A variable takes its "
        f"{settings.max_parents} strongest causes, and any serious condition. One with no link is "
        f"discarded{', unless it is a treatment' * words.has_treatments}.",
    ]


def consensus(
    cells: Iterable[CellConsensus], forward: Collection[Link], smallest_group: int
) -> Iterator[Block]:
    cells = [cell for cell in cells if cell.n or cell.hidden]
    shown = [cell for cell in cells if cell.hidden or cell.n >= smallest_group]
    shown.sort(key=lambda cell: -(cell.score or 0))
    yield Heading("Links")
    if withheld := len(cells) - len(shown):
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
        ("Links that do not go forward.", False),
    ):
        rows = [
            (*c.link, c.n or None, c.median, c.ipr, c.score, c.status.value)
            for c in shown
            if (c.link in forward) == wanted
        ]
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
