"""SVG elements, with presentation attributes only: the site's policy forbids inline styles."""

import re
from xml.etree.ElementTree import Element, SubElement

INK, GREY, GRID = "#1c2a30", "#5c6b72", "#e2e8eb"
BLUE, PALE_BLUE, ORANGE = "#12658a", "#d5e9f0", "#b35300"

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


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
