"""XMLBIF 0.3. In a table the variable's own state varies fastest, then its last parent's."""

from xml.etree.ElementTree import Element, SubElement

from bnbuild.files.drafts import Draft, assemble, unsupported, with_properties
from bnbuild.files.identifiers import identifiers, labels_json, without_equals
from bnbuild.files.syntax import boxes, centre, numbers, xml_root, xml_safe, xml_text
from bnbuild.maths.network import Network
from elicitation.errors import InputError

# The format has no label fields, so one property per variable holds what people typed.
PROPERTY = "delphinet = "


def xmlbif_text(network: Network) -> str:
    ids, places = identifiers(network), boxes(network)
    root = Element("BIF", VERSION="0.3")
    body = SubElement(root, "NETWORK")
    SubElement(body, "NAME").text = "network_1"
    for node in network.nodes:
        variable = SubElement(body, "VARIABLE", TYPE="nature")
        SubElement(variable, "NAME").text = ids.variables[node.name]
        for state in node.states:
            SubElement(variable, "OUTCOME").text = ids.states[node.name][state]
        SubElement(variable, "PROPERTY").text = f"position = {centre(places[node.name])}"
        if description := without_equals(xml_safe(node.description)):
            SubElement(variable, "PROPERTY").text = f"description = {description}"
        SubElement(variable, "PROPERTY").text = PROPERTY + labels_json(node).replace("=", r"\u003d")
    for node in network.nodes:
        definition = SubElement(body, "DEFINITION")
        SubElement(definition, "FOR").text = ids.variables[node.name]
        for parent in node.parents:
            SubElement(definition, "GIVEN").text = ids.variables[parent]
        SubElement(definition, "TABLE").text = numbers(node.table)
    return xml_text(root)


def read_xmlbif(content: bytes) -> Network:
    body = _network_element(content)
    variables = _by_child(body.findall("VARIABLE"), "NAME", "is declared twice")
    definitions = _by_child(body.findall("DEFINITION"), "FOR", "has two tables")
    if undeclared := sorted(definitions.keys() - variables.keys()):
        raise InputError(*(f"“{name}” has a table, but is no variable." for name in undeclared))
    drafts = []
    for name, variable in variables.items():
        if (kind := variable.get("TYPE", "nature").lower()) not in ("nature", "chance"):
            raise InputError(unsupported(name, f"a {kind} node"))
        if name not in definitions:
            raise InputError(f"“{name}” has no table.")
        drafts.append(_draft(name, variable, definitions[name]))
    return assemble(drafts)


def _network_element(content: bytes) -> Element:
    if len(bodies := xml_root(content).findall("NETWORK")) != 1:
        raise InputError(f"XMLBIF needs one NETWORK element, and this file has {len(bodies)}.")
    return bodies[0]


def _texts(element: Element, tag: str) -> tuple[str, ...]:
    return tuple((child.text or "").strip() for child in element.findall(tag))


def _by_child(elements: list[Element], tag: str, if_repeated: str) -> dict[str, Element]:
    found = {}
    for element in elements:
        if not (name := element.findtext(tag, "").strip()):
            raise InputError(f"A {element.tag} element has no {tag}.")
        if name in found:
            raise InputError(f"“{name}” {if_repeated}.")
        found[name] = element
    return found


def _draft(name: str, variable: Element, definition: Element) -> Draft:
    cells = " ".join(_texts(definition, "TABLE")).split()
    draft = Draft(name, _texts(variable, "OUTCOME"), _texts(definition, "GIVEN"), cells)
    return with_properties(draft, _texts(variable, "PROPERTY"))
