"""Where a value lies on the page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from elicitation.documents.charts.svg import GREY, GRID, add, number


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
