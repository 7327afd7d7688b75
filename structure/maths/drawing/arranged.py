"""A layout from positions that someone chose, in the editor or in another program."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from structure.maths.drawing.layout import (
    GAP,
    HEADING,
    MARGIN,
    WIDEST_TEXT,
    Box,
    DiagramLayout,
    Point,
    box_size,
    wrap,
)
from structure.maths.graph import Link

MOST_STRETCH = 4  # Boxes that need more are piled up, and not arranged.
FARTHEST = 100_000  # In pixels. A drawing that is larger still shows nothing.
BENDS = np.array([1, -1, 2, -2, 4, -4, 6, -6]) / 12  # As shares of a link's length.
STEPS = np.linspace(0, 1, 41)[:, None]
Floats = NDArray[np.float64]


def spaced(positions: Mapping[str, Point]) -> dict[str, Point]:
    """On the page, and stretched until no two boxes overlap. Empty if that cannot be done."""
    if not positions:
        return {}
    centres = np.array([*positions.values()], float)
    sizes = np.array([box_size(wrap(name, WIDEST_TEXT)) for name in positions])
    one, other = np.triu_indices(len(centres), 1)
    apart = np.abs(centres[one] - centres[other]) / ((sizes[one] + sizes[other]) / 2)
    closest = apart.max(axis=1).min(initial=1)
    if closest * MOST_STRETCH < 1:
        return {}
    centres *= 1 if closest == 1 else 1.1 / closest
    centres -= np.minimum((centres - sizes / 2).min(axis=0), 0)
    if centres.max() > FARTHEST:
        return {}
    return {name: (x, y) for name, (x, y) in zip(positions, centres.tolist(), strict=True)}


def arrange(
    categories: Mapping[str, str], links: Sequence[Link], positions: Mapping[str, Point]
) -> DiagramLayout | None:
    """Variables with no position go in a column under the rest, as in the editor."""
    centres = spaced({name: positions[name] for name in categories if name in positions})
    if not centres:
        return None
    lines = {name: wrap(name, WIDEST_TEXT) for name in categories}
    halves = {name: np.array(box_size(text)) / 2 for name, text in lines.items()}
    corners = {name: centre - halves[name] for name, centre in centres.items()}
    left = min(x for x, _ in corners.values())
    for name in (name for name in categories if name not in centres):
        bottom = max(y + 2 * halves[each][1] for each, (_, y) in corners.items())
        corners[name] = np.array([left, bottom + 3 * GAP])
    half = np.array([halves[name] for name in categories])
    middle = np.array([corners[name] for name in categories]) + half
    place = {name: index for index, name in enumerate(categories)}
    curves = {link: _curve(place[link.cause], place[link.effect], middle, half) for link in links}
    drawn = np.vstack([middle - half, middle + half, *map(_along, curves.values())])
    shift = (MARGIN, MARGIN + (HEADING if any(categories.values()) else 0)) - drawn.min(axis=0)
    width, height = drawn.max(axis=0) + shift + MARGIN
    boxes = {n: Box(lines[n], *(corners[n] + shift), *(2 * halves[n])) for n in categories}
    routes = {link: [(x, y) for x, y in curve + shift] for link, curve in curves.items()}
    return DiagramLayout(width, height, boxes, routes, is_arranged=True)


def _curve(cause: int, effect: int, middle: Floats, half: Floats) -> Floats:
    """Its start, bend and tip. It bends as little as lets it pass behind the fewest boxes."""
    start, end = middle[cause], middle[effect]
    across = (end - start)[::-1] * (1, -1)
    others = np.delete(np.arange(len(middle)), [cause, effect])
    low, high = (middle - half - GAP / 2)[others], (middle + half + GAP / 2)[others]

    def edge(box: int, towards: Floats) -> Floats:
        way = towards - middle[box]
        return np.array(middle[box] + way / max(1, *(np.abs(way) / half[box])))

    tried = []
    for share in BENDS:
        bend = (start + end) / 2 + share * across
        curve = np.array([edge(cause, bend), bend, edge(effect, bend)])
        x, y = _along(curve).T[:, :, None]
        inside = (low[:, 0] < x) & (x < high[:, 0]) & (low[:, 1] < y) & (y < high[:, 1])
        if not inside.any():
            return curve
        tried.append((inside.any(axis=0).sum(), curve))
    return min(tried, key=lambda each: each[0])[1]


def _along(curve: Floats) -> Floats:
    """Points on a quadratic Bézier curve."""
    return np.hstack([(1 - STEPS) ** 2, 2 * STEPS * (1 - STEPS), STEPS**2]) @ curve
