"""Plots as self-contained SVG, which a page, a file and a report can all hold unchanged.

They use presentation attributes only, because the site's policy forbids inline styles.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, tostring

INK, GREY, GRID = "#1c2a30", "#5c6b72", "#e2e8eb"
BLUE, PALE_BLUE, ORANGE = "#12658a", "#d5e9f0", "#b35300"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LEFT, TOP, RIGHT, BELOW = 56, 12, 16, 46
LEGEND_LINE, LETTER_WIDTH = 20, 6.5


def add(parent: Element, tag: str, text: str = "", **attributes: str | float) -> Element:
    """An underscore in an attribute's name stands for a hyphen."""
    element = SubElement(parent, tag)
    element.text = legal(text)
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else number(value))
    return element


def legal(text: str) -> str:
    """Text pasted from a word processor can hold control characters, which XML cannot."""
    return NOT_XML.sub(" ", text)


def number(value: float) -> str:
    return f"{round(value, 2):g}"


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0
    high: float = 100
    ticks: Sequence[float] = ()  # By default, about five round numbers.
    log: bool = False

    def __post_init__(self) -> None:
        if not self.low < self.high or (self.log and self.low <= 0):
            raise ValueError(f"“{self.label}” cannot run from {self.low} to {self.high}.")

    def share(self, value: float) -> float:
        """From 0 at the low end to 1 at the high. A value beyond an end lies on it."""
        scale = math.log if self.log else float
        value = min(max(value, self.low), self.high)
        return (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def marked(self) -> Sequence[float]:
        if self.ticks:
            return self.ticks
        if self.log:
            return [10.0**n for n in _whole(math.log10(self.low), math.log10(self.high))]
        least = (self.high - self.low) / 6
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least)
        return [round(n * step, 12) for n in _whole(self.low / step, self.high / step)]


@dataclass(frozen=True)
class Frame:
    """Two axes, and the rectangle that they span."""

    x: Axis
    y: Axis
    left: float
    top: float
    right: float
    bottom: float

    def place(self, x: float, y: float) -> tuple[float, float]:
        return (
            self.left + self.x.share(x) * (self.right - self.left),
            self.bottom - self.y.share(y) * (self.bottom - self.top),
        )

    def path(self, points: Iterable[tuple[float, float]]) -> str:
        return " ".join(",".join(map(number, self.place(*point))) for point in points)

    def draw(self, svg: Element) -> None:
        grid, words = add(svg, "g", stroke=GRID), add(svg, "g", text_anchor="middle")
        for tick in self.x.marked():
            x = self.place(tick, self.y.low)[0]
            add(grid, "line", x1=x, x2=x, y1=self.top, y2=self.bottom)
            add(words, "text", f"{tick:,g}", x=x, y=self.bottom + 18)
        for tick in self.y.marked():
            y = self.place(self.x.low, tick)[1]
            add(grid, "line", x1=self.left, x2=self.right, y1=y, y2=y)
            add(words, "text", f"{tick:,g}", x=self.left - 7, y=y + 4, text_anchor="end")
        corner = [(self.x.low, self.y.high), (self.x.low, self.y.low), (self.x.high, self.y.low)]
        add(svg, "polyline", points=self.path(corner), fill="none", stroke=GREY)
        add(words, "text", self.x.label, x=(self.left + self.right) / 2, y=self.bottom + 38)
        turned = f"translate(14 {number((self.top + self.bottom) / 2)}) rotate(-90)"
        add(words, "text", self.y.label, transform=turned)


def _whole(low: float, high: float) -> range:
    return range(math.ceil(round(low, 9)), math.floor(round(high, 9)) + 1)


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    title: str = ""  # Shown under the pointer.
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Scatter:
    points: Sequence[Point]
    label: str = ""
    colour: str = BLUE
    shape: Literal["circle", "diamond", "ring"] = "circle"  # Tells series apart without colour.

    def draw(self, svg: Element, frame: Frame) -> None:
        whiskers = add(svg, "g", stroke=self.colour, stroke_opacity=0.3)
        for point in self.points:
            across = [(x, point.y) for x in point.x_range or ()]
            upright = [(point.x, y) for y in point.y_range or ()]
            for ends in filter(None, (across, upright)):
                add(whiskers, "polyline", points=frame.path(ends))
            symbol = self.key(svg, *frame.place(point.x, point.y))
            if point.title:
                add(symbol, "title", point.title)

    def key(self, svg: Element, x: float, y: float) -> Element:
        if self.shape == "ring":
            return add(svg, "circle", cx=x, cy=y, r=4, fill="#fff", stroke=self.colour)
        if self.shape == "diamond":
            outline = f"M{number(x)} {number(y - 5)}l5 5l-5 5l-5-5z"
            return add(svg, "path", d=outline, fill=self.colour, fill_opacity=0.8)
        return add(svg, "circle", cx=x, cy=y, r=4, fill=self.colour, fill_opacity=0.8)


@dataclass(frozen=True)
class Line:
    points: Sequence[tuple[float, float]]
    label: str = ""
    colour: str = BLUE
    dashed: bool = False
    width: float = 2

    def draw(self, svg: Element, frame: Frame) -> None:
        add(svg, "polyline", points=frame.path(self.points), fill="none", **self._stroke())

    def key(self, svg: Element, x: float, y: float) -> Element:
        return add(svg, "line", x1=x - 10, x2=x + 10, y1=y, y2=y, **self._stroke())

    def _stroke(self) -> dict[str, str]:
        dashes = "5 3" if self.dashed else "none"
        return {"stroke": self.colour, "stroke_width": f"{self.width}", "stroke_dasharray": dashes}


@dataclass(frozen=True)
class Band:
    points: Sequence[tuple[float, float, float]]  # Each is x, the low y and the high y.
    label: str = ""
    colour: str = PALE_BLUE

    def draw(self, svg: Element, frame: Frame) -> None:
        lower = [(x, low) for x, low, _ in self.points]
        upper = [(x, high) for x, _, high in reversed(self.points)]
        add(svg, "polygon", points=frame.path(lower + upper), fill=self.colour, fill_opacity=0.7)

    def key(self, svg: Element, x: float, y: float) -> Element:
        return add(svg, "rect", x=x - 10, y=y - 6, width=20, height=12, fill=self.colour)


Mark = Scatter | Line | Band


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
