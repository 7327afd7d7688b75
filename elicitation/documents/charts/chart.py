"""Axes, marks and a legend, as one picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from xml.etree.ElementTree import Element, tostring

from elicitation.documents.charts.axes import Axis, Frame
from elicitation.documents.charts.marks import Mark
from elicitation.documents.charts.svg import INK, add, legal

LEFT, TOP, RIGHT, BELOW = 56, 12, 16, 46
LEGEND_LINE, LETTER_WIDTH = 20, 6.5


@dataclass(frozen=True)
class Chart:
    """A template writes `{{ chart.svg|safe }}`: all of its text is escaped already."""

    description: str  # What a screen reader says in its place.
    x: Axis
    y: Axis
    marks: Sequence[Mark]  # Later ones are drawn over earlier ones.
    width: int = 380
    height: int = 366  # The legend adds to it.

    def svg(self) -> str:
        labelled = [mark for mark in self.marks if mark.label]
        height = self.height + LEGEND_LINE * len(labelled) + 6
        attributes = {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {self.width} {height}",
            "width": str(self.width),
            "height": str(height),
            "class": "chart",
            "role": "img",
            "aria-label": legal(self.description),
            "font-family": "system-ui, Arial, sans-serif",
            "font-size": "13",
            "fill": INK,
        }
        svg = Element("svg", attributes)
        add(svg, "rect", width=self.width, height=height, fill="#fff")
        frame = Frame(self.x, self.y, LEFT, TOP, self.width - RIGHT, self.height - BELOW)
        frame.draw(svg)
        for mark in self.marks:
            mark.draw(svg, frame)
        room = int((self.width - LEFT - 28) / LETTER_WIDTH)
        for line, mark in enumerate(labelled):
            y = self.height + LEGEND_LINE * (line + 0.6)
            mark.key(svg, LEFT + 10, y)
            add(svg, "text", shorten(mark.label, room, placeholder="…"), x=LEFT + 28, y=y + 4)
        return tostring(svg, encoding="unicode")
