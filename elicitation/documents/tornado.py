"""A tornado chart: bars about one vertical line. Labels lie above the bars, to fit a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten, wrap
from xml.etree.ElementTree import Element, tostring

from elicitation.documents.charts import BLUE, GREY, GRID, INK, ORANGE, Axis, add, legal

WIDTH, MARGIN, AXIS = 330, 6, 42
LINE, BAR, GAP = 17, 14, 12
LETTERS, MOST_LINES = 44, 3


@dataclass(frozen=True)
class Bar:
    label: str
    low: float
    high: float
    low_text: str  # What takes the result to that end.
    high_text: str
    url: str = ""


@dataclass(frozen=True)
class Tornado:
    """A template writes `{{ chart.svg|safe }}`: all of its text is escaped already."""

    description: str
    label: str  # Of the axis.
    centre: float
    bars: Sequence[Bar]

    def svg(self) -> str:
        ends = [self.centre, *(end for bar in self.bars for end in (bar.low, bar.high))]
        axis = Axis(self.label, min(ends), max(ends))
        svg = Element("svg", xmlns="http://www.w3.org/2000/svg", fill=INK)
        paper = add(svg, "rect", width=WIDTH, fill="#fff")
        add(svg, "text", axis.label, x=WIDTH / 2, y=14, text_anchor="middle")
        add(svg, "line", x1=MARGIN, x2=WIDTH - MARGIN, y1=AXIS, y2=AXIS, stroke=GREY)
        ticks = axis.marked()
        for tick in ticks[:: 2 if max(len(f"{tick:g}") for tick in ticks) > 5 else 1]:
            x, text = _x(axis, tick), f"{tick:g}"
            add(svg, "line", x1=x, x2=x, y1=AXIS - 4, y2=AXIS, stroke=GREY)
            inside = min(max(x, 4 * len(text)), WIDTH - 4 * len(text))
            add(svg, "text", text, x=inside, y=AXIS - 8, text_anchor="middle")
        height = AXIS + 4
        for bar in self.bars:
            height += self._draw(svg, axis, bar, height)
        paper.set("height", str(height))
        svg.attrib |= {
            "viewBox": f"0 0 {WIDTH} {height}",
            "width": str(WIDTH),
            "height": str(height),
            "class": "chart",
            "role": "group" if any(bar.url for bar in self.bars) else "img",
            "aria-label": legal(self.description),
            "font-family": "system-ui, Arial, sans-serif",
            "font-size": "13",
        }
        return tostring(svg, encoding="unicode")

    def _draw(self, svg: Element, axis: Axis, bar: Bar, top: int) -> int:
        """Returns its height. A link opens a new tab, as the page may be the answer to a form."""
        row = add(svg, "a", href=bar.url, target="_blank") if bar.url else add(svg, "g")
        add(row, "title", f"{bar.label}: {bar.low_text}; {bar.high_text}")
        lines = wrap(bar.label, LETTERS, max_lines=MOST_LINES, placeholder="…")
        y = top + LINE * len(lines) + 6
        height = y + BAR + LINE + GAP - top
        add(row, "rect", y=top, width=WIDTH, height=height, fill="#fff")
        words = add(row, "g", fill=BLUE, text_decoration="underline") if bar.url else row
        for number, line in enumerate(lines, 1):
            add(words, "text", line, x=MARGIN, y=top + LINE * number)
        add(row, "rect", x=MARGIN, y=y + BAR / 2 - 1, width=WIDTH - 2 * MARGIN, height=2, fill=GRID)
        low, centre, high = (_x(axis, value) for value in (bar.low, self.centre, bar.high))
        for left, right, colour in (low, min(centre, high), BLUE), (max(centre, low), high, ORANGE):
            add(row, "rect", x=left, y=y, width=max(right - left, 0), height=BAR, fill=colour)
        add(row, "line", x1=centre, x2=centre, y1=y - 3, y2=y + BAR + 3, stroke=INK)
        notes = add(row, "g", fill=GREY, font_size=12)
        for text, x, anchor in (
            (bar.low_text, MARGIN, "start"),
            (bar.high_text, WIDTH - MARGIN, "end"),
        ):
            text = shorten(text, LETTERS // 2 + 3, placeholder="…")
            add(notes, "text", text, x=x, y=y + BAR + LINE - 1, text_anchor=anchor)
        return height


def _x(axis: Axis, value: float) -> float:
    return MARGIN + axis.share(value) * (WIDTH - 2 * MARGIN)
