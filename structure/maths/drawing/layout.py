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


@dataclass(frozen=True)
class DiagramLayout:
    width: float
    height: float
    boxes: dict[str, Box]
    routes: dict[Link, list[Point]]  # In pairs: where it enters a gutter, and where it leaves.


def lay_out(categories: Mapping[str, str], links: Sequence[Link]) -> DiagramLayout:
    columns = assign_columns(categories, links)
    routes = {link: route(link, columns) for link in links}
    hops = list(dict.fromkeys(hop for slots in routes.values() for hop in pairwise(slots)))
    lines = {Slot(name, columns[name]): wrap(name, WIDEST_TEXT) for name in categories}
    heights = {slot: len(text) * LINE + PADDING for slot, text in lines.items()}
    layers = order_columns(list(lines), hops, bypasses(categories, columns, hops))
    middle = _middles(layers, heights, hops)
    left, right = _edges(layers, lines, hops)
    top = min((y - heights.get(slot, 0) / 2 for slot, y in middle.items()), default=0)
    shift = MARGIN + (HEADING if any(categories.values()) else 0) - top
    middle = {slot: y + shift for slot, y in middle.items()}
    boxes = {
        slot.name: Box(
            text,
            left[slot.column],
            middle[slot] - heights[slot] / 2,
            right[slot.column] - left[slot.column],
            heights[slot],
        )
        for slot, text in lines.items()
    }
    points = {
        link: [
            point
            for a, b in pairwise(slots)
            for point in ((right[a.column], middle[a]), (left[b.column], middle[b]))
        ]
        for link, slots in routes.items()
    }
    bottom = max((y + heights.get(slot, 0) / 2 for slot, y in middle.items()), default=MARGIN)
    return DiagramLayout(max(right, default=MARGIN) + MARGIN, bottom + MARGIN, boxes, points)


def _edges(
    layers: list[list[Slot]], lines: Mapping[Slot, tuple[str, ...]], hops: Sequence[Hop]
) -> tuple[list[float], list[float]]:
    """Each column's left and right. A gutter widens with the links that cross it."""
    left, right, x = [], [], float(MARGIN)
    for column, layer in enumerate(layers):
        widths = [text_width(line) for slot in layer for line in lines.get(slot, ())]
        left.append(x)
        right.append(x + max([NARROWEST_TEXT, *widths]) + 2 * PADDING)
        crossing = sum(start.column == column for start, _ in hops)
        x = right[-1] + min(WIDEST_GUTTER, NARROWEST_GUTTER + 3 * crossing)
    return left, right


def _middles(
    layers: list[list[Slot]], heights: Mapping[Slot, int], hops: Sequence[Hop]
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
