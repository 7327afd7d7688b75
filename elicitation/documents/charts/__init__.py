"""Plots as self-contained SVG, which a page, a file and a report can all hold unchanged."""

from elicitation.documents.charts.axes import Axis
from elicitation.documents.charts.chart import Chart
from elicitation.documents.charts.marks import Band, Line, Mark, Point, Scatter
from elicitation.documents.charts.svg import BLUE, GREY, ORANGE, PALE_BLUE

__all__ = [
    "BLUE",
    "GREY",
    "ORANGE",
    "PALE_BLUE",
    "Axis",
    "Band",
    "Chart",
    "Line",
    "Mark",
    "Point",
    "Scatter",
]
