"""Where every box, label and link goes, in pixels."""

import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np

from structure.maths.drawing.layers import (
    Hop,
    Slot,
    assign_columns,
    bypasses,
    neighbours,
    order_columns,
    route,
)
from structure.maths.graph import Link

FONT_SIZE = 14
MARGIN, HEADING, PADDING, LINE = 16, 36, 10, 17
NARROWEST_TEXT, WIDEST_TEXT = 120, 200
GAP, WIDEST_GAP = 8, 36
NARROWEST_GUTTER, WIDEST_GUTTER = 56, 170
ROW_GUTTER_SHARE = 0.55
MOST_COLUMNS = 6  # With more, names shrink past reading on a laptop.
SETTLING_PASSES = 20
Point = tuple[float, float]


def text_width(text: str) -> float:
    """The reader's font is unknown, so this errs on the wide side."""
    return FONT_SIZE * sum(map(_em, text))


def wrap(name: str, width: float) -> tuple[str, ...]:
    """The whole name, on as few lines as fit."""
    for letters in range(int(2.4 * width / FONT_SIZE), 0, -1):
        lines = textwrap.wrap(name, letters)
        if all(text_width(line) <= width for line in lines):
            break
    return tuple(lines) or ("",)


def _em(letter: str) -> float:
    if letter in "MW@%—" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in "mw":
        return 0.85
    if letter in "fijlrtI .,;:'()/-":
        return 0.32
    return 0.74 if letter.isupper() else 0.57


@dataclass(frozen=True)
class Box:
    lines: tuple[str, ...]
    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2


@dataclass(frozen=True)
class DiagramLayout:
    width: float
    height: float
    boxes: dict[str, Box]
    routes: dict[Link, list[Point]]  # In pairs: where it enters a gutter, and where it leaves.
    downward: bool = False
    is_arranged: bool = False  # By hand. Each route is then a curve's start, bend and tip.


def lay_out(categories: Mapping[str, str], links: Sequence[Link]) -> DiagramLayout:
    """From left to right. A deep network runs down the page instead, if that is narrower."""
    columns = assign_columns(categories, links)
    routes = {link: route(link, columns) for link in links}
    hops = list(dict.fromkeys(hop for slots in routes.values() for hop in pairwise(slots)))
    lines = {Slot(name, columns[name]): wrap(name, WIDEST_TEXT) for name in categories}
    layers = order_columns(list(lines), hops, bypasses(categories, columns, hops))
    top = MARGIN + (HEADING if any(categories.values()) else 0)
    ways = (False, True) if len(layers) > MOST_COLUMNS else (False,)
    layouts = (_placed(layers, lines, routes, hops, top, downward) for downward in ways)
    return min(layouts, key=lambda layout: layout.width)


def box_size(lines: Sequence[str], narrowest: float = NARROWEST_TEXT / 2) -> Point:
    return max([narrowest, *map(text_width, lines)]) + 2 * PADDING, len(lines) * LINE + PADDING


def _placed(
    layers: list[list[Slot]],
    lines: Mapping[Slot, tuple[str, ...]],
    routes: Mapping[Link, list[Slot]],
    hops: Sequence[Hop],
    top: float,
    downward: bool,
) -> DiagramLayout:
    """Depth is measured along the links, and breadth across them."""

    def turned(along: float, across: float) -> Point:
        return (across, along) if downward else (along, across)

    narrowest = NARROWEST_TEXT / 2 if downward else NARROWEST_TEXT
    sizes = {slot: turned(*box_size(text, narrowest)) for slot, text in lines.items()}
    breadth = {slot: across for slot, (_, across) in sizes.items()}
    first, side = turned(MARGIN, top)
    depths = [max(sizes[slot][0] if slot in sizes else 0 for slot in layer) for layer in layers]
    start, end = _edges(depths, hops, first, ROW_GUTTER_SHARE if downward else 1)
    middle = _middles(layers, breadth, hops)
    shift = side - min((at - breadth.get(slot, 0) / 2 for slot, at in middle.items()), default=0)
    middle = {slot: at + shift for slot, at in middle.items()}
    boxes = {
        slot.name: Box(
            text,
            *turned(start[slot.column], middle[slot] - breadth[slot] / 2),
            *turned(depths[slot.column], breadth[slot]),
        )
        for slot, text in lines.items()
    }
    points = {
        link: [
            point
            for a, b in pairwise(slots)
            for point in (turned(end[a.column], middle[a]), turned(start[b.column], middle[b]))
        ]
        for link, slots in routes.items()
    }
    far = max((at + breadth.get(slot, 0) / 2 for slot, at in middle.items()), default=MARGIN)
    size = turned(max(end, default=MARGIN) + MARGIN, far + MARGIN)
    return DiagramLayout(*size, boxes, points, downward)


def _edges(
    depths: Sequence[float], hops: Sequence[Hop], at: float, gutter_share: float
) -> tuple[list[float], list[float]]:
    """Where each layer starts and ends. A gutter widens with the links that cross it."""
    starts, ends = [], []
    for column, depth in enumerate(depths):
        starts.append(at)
        ends.append(at + depth)
        crossing = sum(start.column == column for start, _ in hops)
        at += depth + gutter_share * min(WIDEST_GUTTER, NARROWEST_GUTTER + 3 * crossing)
    return starts, ends


def _middles(
    layers: list[list[Slot]], heights: Mapping[Slot, float], hops: Sequence[Hop]
) -> dict[Slot, float]:
    """Each slot as near its neighbours as order and spacing allow, within the tallest column."""
    from scipy.optimize import isotonic_regression

    sizes = [np.array([heights.get(slot, 0) for slot in layer]) for layer in layers]
    room = max((size.sum() + GAP * len(size) for size in sizes), default=0)
    near = neighbours(hops)
    middle = {slot: room / 2 for layer in layers for slot in layer}
    for _ in range(SETTLING_PASSES):
        for layer, size in zip(layers, sizes, strict=True):
            spaced = size + min(WIDEST_GAP, (room - size.sum()) / len(size))
            stacked = spaced.cumsum() - spaced / 2
            wished = [fmean(middle[n] for n in near[slot] or [slot]) for slot in layer]
            slack = isotonic_regression(wished - stacked).x.clip(0, room - spaced.sum())
            middle.update(zip(layer, (stacked + slack).tolist(), strict=True))
    return middle
