"""Each row of a table as the patients have it, beside the network's figure."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bnbuild.maths.inference import Findings
from bnbuild.maths.network import FloatArray, Network
from bnbuild.wording import state_words
from elicitation.documents.blocks import Block, Cell, Figure, Paragraph, Table
from elicitation.documents.charts import GREY, Axis, Chart, Line, Point, Scatter
from elicitation.jobs import Progress
from elicitation.maths.vocabulary import Vocabulary
from validation.maths.evidence.counts import PatientCounts, difference, posterior

Result = dict[str, Any]

FEWEST_PLOTTED, MOST_PLOTTED, MOST_LISTED = 10, 300, 20
SCALE = "in 100, with 95% credible intervals"


def compute(network: Network, findings: Findings, progress: Progress) -> Result:
    tally, counts = PatientCounts(network, findings), {}
    for done, node in enumerate(network.nodes):
        progress(done, len(network.nodes))
        own = tally([*node.parents, node.name])
        counts[node.name] = own.reshape(-1, len(node.states)).astype(int).tolist()
    return {"counts": counts}


def row_labels(network: Network, name: str) -> list[str]:
    givens = (given.items() for given, _ in network.rows(name))
    return ["; ".join(f"{parent}: {state}" for parent, state in g) or "Everyone" for g in givens]


def _header(words: Vocabulary) -> list[str]:
    return ["Row", "State", words.cases_title, "Network", "Data", "From", "To"]


def overview(network: Network, result: Result, words: Vocabulary) -> Iterator[Block]:
    cells: list[tuple[Any, ...]] = [
        (name, *cell)
        for name in network.names
        for cell in _cells(network, name, result)
        if cell[2] >= FEWEST_PLOTTED and 0 < cell[4] < 100  # No interval reaches 0 or 100.
    ]
    outside = [cell for cell in cells if not cell[6] <= cell[4] <= cell[7]]
    yield Paragraph(
        f"Besides 0 and 100, {len(cells)} of the network's figures have at least {FEWEST_PLOTTED} "
        f"{words.cases} in their row. Of those, {len(outside)} lie outside the data's 95% "
        "credible interval. Chance alone would put about one in twenty there."
    )
    if cells:
        yield _plot(sorted(cells, key=lambda cell: -cell[3])[:MOST_PLOTTED], words)
    outside.sort(key=lambda cell: -max(cell[6] - cell[4], cell[4] - cell[7]))
    caption = f"The network's figures that lie furthest from the data, {SCALE}."
    yield Table(caption, ["Variable", *_header(words)], outside[:MOST_LISTED])


def table(network: Network, name: str, result: Result, words: Vocabulary) -> Table:
    rows: list[tuple[Cell, ...]] = [
        cell if cell[2] else (*cell[:4], None, None, None) for cell in _cells(network, name, result)
    ]
    return Table(f"{name}, {SCALE}.", _header(words), rows)


def comparison(network: Network, name: str, result: Result, first: int, second: int) -> Block:
    node, counts, labels = network[name], _counts(result, name), row_labels(network, name)
    if empty := [labels[row] for row in (first, second) if not counts[row].any()]:
        return Paragraph(f"The row “{empty[0]}” has no data, so it cannot be compared.")
    own, rows = 100 * node.table.reshape(counts.shape), []
    for place, state in enumerate(node.states):
        gap = difference(counts[first], counts[second], place)
        figures = 100 * gap.mean, 100 * gap.low, 100 * gap.high, round(gap.above_zero, 3)
        rows.append((state, float(own[first, place] - own[second, place]), *figures))
    return Table(
        f"“{labels[first]}” less “{labels[second]}”, {SCALE}.",
        ["State", "Network", "Data", "From", "To", "P(difference > 0)"],
        rows,
    )


def _counts(result: Result, name: str) -> FloatArray:
    return np.array(result["counts"][name], dtype=float)


def _cells(network: Network, name: str, result: Result) -> Iterator[tuple[Any, ...]]:
    """As `_header` has them. Of two states, the normal one would only mirror the other."""
    node, counts = network[name], _counts(result, name)
    figures = 100 * np.stack([node.table.reshape(counts.shape), *posterior(counts)], axis=-1)
    for label, row, own in zip(row_labels(network, name), counts, figures.tolist(), strict=True):
        for place, state in enumerate(node.states):
            if len(node.states) > 2 or place != node.normal:
                yield label, state_words(node, state), int(row.sum()), *own[place]


def _plot(cells: list[tuple[Any, ...]], words: Vocabulary) -> Figure:
    points = [
        Point(own, mean, f"{name}: {state} ({label})", y_range=(low, high))
        for name, label, state, _, own, mean, low, high in cells
    ]
    chart = Chart(
        f"The network's figures against the data's, for the rows with most {words.cases}.",
        Axis("The network, in 100"),
        Axis(f"The {words.cases}, in 100"),
        [Line([(0, 0), (100, 100)], "Agreement", GREY, dashed=True), Scatter(points)],
    )
    return Figure(chart.description, chart.svg())
