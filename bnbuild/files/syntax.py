"""What the formats share: XML, lists of numbers, and the positions of boxes."""

from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from bnbuild.maths.network import FloatArray, Network
from elicitation.errors import InputError
from structure.maths.drawing.layout import Box, lay_out
from structure.maths.graph import Link

MARGIN = 80


def xml_text(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def xml_safe(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def xml_root(content: bytes) -> Element:
    """Its tags are in capitals, without namespaces."""
    try:
        root = fromstring(content)
    except DefusedXmlException:
        raise InputError("The file declares XML entities, which are not accepted.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"This is not well-formed XML: {error}.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].upper()
    return root


def boxes(network: Network) -> dict[str, Box]:
    """In pixels from the top left. Variables with no position go below, as the site draws them."""
    categories = {node.name: node.category for node in network.nodes}
    drawn = lay_out(categories, [Link(*link) for link in network.links]).boxes
    if not (positions := network.positions):
        return drawn
    # Some programs use negative positions, which others would put off the page.
    right, down = (
        MARGIN - min(axis) if min(axis) < 0 else 0 for axis in zip(*positions.values(), strict=True)
    )
    below = max(y for _, y in positions.values()) + down + MARGIN
    placed = {name: replace(box, top=box.top + below) for name, box in drawn.items()}
    for name, (x, y) in positions.items():
        width, height = network[name].size or (drawn[name].width, drawn[name].height)
        placed[name] = Box((), x + right - width / 2, y + down - height / 2, width, height)
    return placed


def centre(box: Box) -> tuple[int, int]:
    return round(box.left + box.width / 2), round(box.top + box.height / 2)


def numbers(table: FloatArray, separator: str = " ") -> str:
    """Each with as many digits as it takes to read back the same number."""
    return separator.join(map(repr, table.ravel().tolist()))


def nested(table: FloatArray, separator: str) -> str:
    """With a pair of brackets for each axis, and a line for each row."""
    if table.ndim == 1:
        return f"({numbers(table, separator)})"
    return "(" + f"{separator.strip()}\n        ".join(nested(t, separator) for t in table) + ")"
