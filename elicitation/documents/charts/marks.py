"""What is drawn between the axes. A mark with a label has a line in the legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from elicitation.documents.charts.axes import Frame
from elicitation.documents.charts.svg import BLUE, PALE_BLUE, add, number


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
