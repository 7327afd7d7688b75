"""A picture of variables and links, as SVG."""

from structure.maths.drawing.svg import Pen, draw

__all__ = ["Pen", "draw"]
