"""A flow chart: what was left at each step, and beside it what was lost on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from elicitation.documents.charts.svg import BLUE, GREY, INK, PALE_BLUE, add

BOX, GAP, LINE, PADDING = 290, 36, 19, 9


@dataclass(frozen=True)
class Step:
    lines: Sequence[str]
    aside: Sequence[str] = ()


def flow_chart(steps: Sequence[Step]) -> str:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=INK)
    paper, top, middle = add(svg, "rect", fill="#fff"), 2, 2 + BOX / 2
    for place, step in enumerate(steps):
        if place:
            add(svg, "path", d=f"M{middle} {top}v24m-5-7l5 7l5-7", stroke=GREY, fill="none")
            top += 24
        height = LINE * max(len(step.lines), len(step.aside)) + 2 * PADDING
        _box(svg, step.lines, 2, top, height, PALE_BLUE)
        if step.aside:
            across = f"M{2 + BOX} {top + height / 2}h{GAP}m-7-5l7 5l-7 5"
            add(svg, "path", d=across, stroke=GREY, fill="none")
            _box(svg, step.aside, 2 + BOX + GAP, top, height, "#fff")
        top += height
    size = {"width": str(2 * BOX + GAP + 4), "height": str(top + 2)}
    paper.attrib |= size
    svg.attrib |= size | {
        "viewBox": "0 0 {width} {height}".format(**size),
        "font-family": "Arial, sans-serif",
        "font-size": "13",
        "aria-label": ". ".join(line for step in steps for line in (*step.lines, *step.aside)),
    }
    return tostring(svg, encoding="unicode")


def _box(svg: Element, lines: Sequence[str], x: int, y: int, height: int, fill: str) -> None:
    add(svg, "rect", x=x, y=y, width=BOX, height=height, rx=4, fill=fill, stroke=BLUE)
    first = y + (height - LINE * len(lines)) / 2 + 14
    for place, line in enumerate(lines):
        add(svg, "text", line, x=x + 12, y=first + LINE * place)
