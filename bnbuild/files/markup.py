"""XML in and out."""

from xml.etree.ElementTree import Element, ParseError, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from elicitation.errors import InputError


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
