"""The SVG itself. It has no style attributes, which a strict Content-Security-Policy forbids."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from structure.maths.cycles import closing_links
from structure.maths.drawing.arranged import arrange
from structure.maths.drawing.layout import (
    FONT_SIZE,
    LINE,
    MARGIN,
    PADDING,
    Box,
    DiagramLayout,
    Point,
    lay_out,
    text_width,
)
from structure.maths.graph import Link
from variables.maths.definitions import Category

INK, LINK_INK, HIGHLIGHT, ARROW = "#1c2630", "#5b6b7a", "#b3261e", 7
# Each category's heading, fill and outline.
LOOKS: dict[str, tuple[str, str, str]] = {
    Category.RISK: ("Risk factors", "#fdf3df", "#96650b"),
    Category.JUDGEMENT: ("Judgement factors", "#e1edfa", "#1d5c9e"),
    Category.SIGN: ("Signs and symptoms", "#e4f4ea", "#23744a"),
    Category.TREATMENT: ("Treatments", "#f1e9f8", "#6f4699"),
    "": ("", "#f2f5f7", LINK_INK),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Pen(NamedTuple):
    ink: str = LINK_INK
    dashes: str = ""
    note: str = ""  # Follows the link's name under the pointer.


class Description(NamedTuple):
    """The sentences that a screen reader is given for the picture."""

    size: str
    cause: str


IN_ENGLISH = Description(
    "Variables: %(variables)s. Links: %(links)s.", "%(cause)s affects %(effects)s."
)


def draw(
    nodes: Sequence[tuple[str, str]],
    links: Sequence[tuple[str, str] | tuple[str, str, float]],
    title: str = "The network",
    *,
    highlight: Sequence[Link] = (),
    dashed: Collection[Link] = (),
    pens: Mapping[Link, Pen] | None = None,
    headings: Mapping[str, str] | None = None,
    positions: Mapping[str, Point] | None = None,
    description: Description = IN_ENGLISH,
) -> str:
    """`nodes` are names with categories, blank if unknown.

    A link's optional third item is its strength, on any scale from 0: the strongest is thickest.
    `headings` stand in for the protocol's. `positions` are the boxes' centres, if chosen.
    """
    categories = {name: str(category or "") for name, category in nodes}
    strengths = {Link(link[0], link[1]): link[2] if len(link) == 3 else None for link in links}
    strongest = max((strength or 0 for strength in strengths.values()), default=0) or 1
    layout = _layout(categories, list(strengths), positions or {})
    arrows = (
        _arrow(
            link,
            layout,
            1.3 if value is None else 0.5 + 3 * value / strongest,
            (pens or {}).get(link, Pen()),
        )
        for link, value in strengths.items()
        if link not in highlight
    )
    key = list(_headings(categories, layout, headings or {}))
    width = max([layout.width, *(left + text_width(text) + 2 * MARGIN for text, left, _ in key)])
    size = {"width": round(width), "height": round(layout.height)}
    return _element(
        "svg",
        _element("title", _text(title)),
        _element("desc", _text(_described(categories, list(strengths), description))),
        _element("rect", fill="#fff", **size),
        *(
            _element("text", _text(text), x=left, y=MARGIN + LINE, fill=colour, font_weight="bold")
            for text, left, colour in key
        ),
        *arrows,
        *(_box(name, categories[name], box) for name, box in layout.boxes.items()),
        *(mark for link in highlight for mark in _highlighted(link, layout, link in dashed)),
        xmlns="http://www.w3.org/2000/svg",
        viewBox="0 0 {width} {height}".format(**size),
        role="img",
        class_="network-drawing",
        font_family="Arial, Helvetica, sans-serif",
        font_size=FONT_SIZE,
        **size,
    )


def _layout(
    categories: Mapping[str, str], links: Sequence[Link], positions: Mapping[str, Point]
) -> DiagramLayout:
    """Lanes keep links clear of boxes, but need the tidy positions and a graph with no cycle."""
    closing = set(closing_links(links, heirs={}))
    tidy = lay_out(categories, [link for link in links if link not in closing])
    centres = {name: box.centre for name, box in tidy.boxes.items()}
    chosen = {name: at for name, at in positions.items() if name in centres}
    if any(math.dist(at, centres[name]) > 1 for name, at in chosen.items()) and (
        arranged := arrange(categories, links, chosen)
    ):
        return arranged
    return (arrange(categories, links, centres) or tidy) if closing else tidy


def _described(categories: Mapping[str, str], links: Sequence[Link], words: Description) -> str:
    sentences = [words.size % {"variables": len(categories), "links": len(links)}]
    effects: dict[str, list[str]] = {name: [] for name in categories}
    for cause, effect in links:
        effects[cause].append(effect)
    for name in filter(effects.get, categories):
        sentences.append(words.cause % {"cause": name, "effects": "; ".join(effects[name])})
    return " ".join(sentences)


def _headings(
    categories: Mapping[str, str], layout: DiagramLayout, titles: Mapping[str, str]
) -> Iterator[tuple[str, float, str]]:
    """Each one's text, left edge and colour. It stands over its category's first column, unless
    another category shares its columns.

    Above a drawing that has no columns they stand side by side, as a key to the colours.
    """
    columns: dict[str, set[float]] = {}
    for name, box in layout.boxes.items():
        columns.setdefault(categories[name], set()).add(box.left)
    key_left: float = MARGIN
    is_key = layout.downward or layout.is_arranged
    for category, own in columns.items():
        standard, _, colour = LOOKS[category]
        heading = titles.get(category, standard)
        alone = sum(bool(own & other) for other in columns.values()) == 1
        if heading and (alone or is_key):
            left = key_left if is_key else min(own)
            key_left += text_width(heading) + 2 * MARGIN
            yield heading, left, colour


def _box(name: str, category: str, box: Box) -> str:
    _, fill, outline = LOOKS[category]
    first = box.top + (box.height - LINE * (len(box.lines) - 1)) / 2 + 0.35 * FONT_SIZE
    lines = (
        _element("tspan", _text(line), x=box.left + PADDING, y=first + LINE * index)
        for index, line in enumerate(box.lines)
    )
    return _element(
        "g",
        _element("title", _text(name)),
        _element("rect", rx=5, fill=fill, stroke=outline, **_frame(box)),
        _element("text", " ".join(lines), fill=INK),
        data_variable=name,
        data_category=category,
    )


def _highlighted(link: Link, layout: DiagramLayout, dashed: bool) -> Iterator[str]:
    arrow = _arrow(link, layout, 7, Pen(HIGHLIGHT))
    yield _element("g", arrow, stroke_dasharray="14 8" if dashed else "none", class_="highlighted")
    for box in map(layout.boxes.__getitem__, link):
        yield _element("rect", rx=5, fill="none", stroke=HIGHLIGHT, stroke_width=4, **_frame(box))


def _frame(box: Box) -> dict[str, float]:
    return {"x": box.left, "y": box.top, "width": box.width, "height": box.height}


def _arrow(link: Link, layout: DiagramLayout, width: float, pen: Pen) -> str:
    """The head is a path too: markers need ids, which clash when a page has two drawings."""
    points, (tip_x, tip_y) = layout.routes[link], layout.routes[link][-1]
    line, head = _bent(*points) if layout.is_arranged else _in_lanes(points, layout.downward)
    stroke = {"stroke_opacity": "0.7"} | ({"stroke_dasharray": pen.dashes} if pen.dashes else {})
    return _element(
        "g",
        _element("title", _text(f"{link.cause} → {link.effect}{pen.note}")),
        _element("path", d=line, fill="none", stroke=pen.ink, stroke_width=width, **stroke),
        _element("path", d=f"M{tip_x:.1f} {tip_y:.1f}{head}", fill=pen.ink),
        data_cause=link.cause,
        data_effect=link.effect,
    )


def _in_lanes(points: Sequence[Point], downward: bool) -> tuple[str, str]:
    """The paths of the line, and of the head from its tip."""
    x, y = points[-1]
    ends = [*points[:-1], (x, y - ARROW) if downward else (x - ARROW, y)]
    curves = (_curve(a, b, downward) for a, b in zip(ends[::2], ends[1::2], strict=True))
    return "M" + "L".join(curves), f"l-4 -{ARROW}h8z" if downward else f"l-{ARROW} -4v8z"


def _bent(start: Point, bend: Point, tip: Point) -> tuple[str, str]:
    angle = math.atan2(tip[1] - bend[1], tip[0] - bend[0])
    right, down = math.cos(angle), math.sin(angle)
    x, y = tip[0] - ARROW * right, tip[1] - ARROW * down
    barbs = x - 4 * down, y + 4 * right, x + 4 * down, y - 4 * right
    line = "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*start, *bend, x, y)
    return line, "L{:.1f} {:.1f} {:.1f} {:.1f}z".format(*barbs)


def _curve(start: Point, end: Point, downward: bool) -> str:
    (x, y), (u, v) = start, end
    across, down = (x + u) / 2, (y + v) / 2
    bends = (x, down, u, down) if downward else (across, y, across, v)
    return f"{x:.1f} {y:.1f}C" + " ".join(f"{number:.1f}" for number in (*bends, u, v))


def _element(tag: str, /, *markup: str, **attributes: str | float) -> str:
    pairs = "".join(
        f" {key.rstrip('_').replace('_', '-')}="
        f'"{_text(value) if isinstance(value, str) else round(value, 1)}"'
        for key, value in attributes.items()
    )
    return f"<{tag}{pairs}>{''.join(markup)}</{tag}>"


def _text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))
