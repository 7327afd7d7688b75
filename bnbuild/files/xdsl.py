"""GeNIe's XDSL files, including their noisy-MAX nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from bnbuild.files import assembly
from bnbuild.files.assembly import States
from bnbuild.files.drafts import Draft, assemble, certain_cells, unsupported
from bnbuild.files.identifiers import identifiers, labels_hex, shown
from bnbuild.files.syntax import MARGIN, boxes, numbers, xml_root, xml_safe, xml_text
from bnbuild.maths.network import SUM_TOLERANCE, FloatArray, Network, pair
from elicitation.errors import InputError
from elicitation.files.notes import note

FEATURES = {
    "NOISYADDER": "a noisy-adder node (in GeNIe, change its type to Chance - General)",
    "EQUATION": "an equation node",
    "MAU": "a multi-attribute utility node",
}


def noisy_max_table(
    name: str,
    parents: Sequence[str],
    states: assembly.States,
    strengths: Sequence[str],
    parameters: Sequence[str],
) -> FloatArray:
    """`strengths` lists each parent's states by number, strongest first.

    `parameters` has, in that order, the distribution that each state would cause by itself, and
    then the leak's. The node takes the most severe of the results (Díez, 1993).
    """
    *sizes, own = assembly.table_shape(name, parents, states)
    cells = [assembly.probability(name, text) for text in parameters]
    rows = assembly.unrounded(assembly.table_from_cells(name, cells, (sum(sizes) + 1, own)))
    if (np.abs(rows.sum(axis=1) - 1) > SUM_TOLERANCE).any():
        raise InputError(f"Each distribution in the parameters of “{name}” must total 1.")
    strengths = strengths or [str(state) for size in sizes for state in range(size)]
    if len(strengths) != sum(sizes):
        raise InputError(f"“{name}” has {len(strengths)} strengths, and needs {sum(sizes)}.")
    # The chance of a state or a milder one is the product of that chance under every cause.
    at_most = rows[:, ::-1].cumsum(axis=1)
    table, start = at_most[-1], 0
    for parent, size in zip(parents, sizes, strict=True):
        order = list(strengths[start : start + size])
        if set(order) != set(map(str, range(size))):
            raise InputError(f"The strengths of “{name}” must list each state of “{parent}” once.")
        by_state = at_most[[start + order.index(str(state)) for state in range(size)]]
        table, start = table[..., None, :] * by_state, start + size
    return np.diff(table, prepend=0)[..., ::-1].copy()


def xdsl_text(network: Network) -> str:
    ids, places = identifiers(network), boxes(network)
    root = Element("smile", version="1.0", id="network_1", numsamples="10000")
    nodes, extensions = SubElement(root, "nodes"), SubElement(root, "extensions")
    genie = SubElement(extensions, "genie", version="1.0", app="Delphinet", name="Network")
    for node in map(network.__getitem__, network.order):  # GeNIe needs parents first.
        cpt = SubElement(nodes, "cpt", id=ids.variables[node.name])
        for state in ids.states[node.name].values():
            SubElement(cpt, "state", id=state)
        if node.parents:
            SubElement(cpt, "parents").text = " ".join(ids.variables[p] for p in node.parents)
        SubElement(cpt, "probabilities").text = numbers(node.table)
        SubElement(cpt, "property", id="delphinet").text = labels_hex(node)
        look, box = SubElement(genie, "node", id=ids.variables[node.name]), places[node.name]
        SubElement(look, "name").text = shown(node.name)
        SubElement(look, "interior", color="ffffff")
        SubElement(look, "outline", color="000000")
        SubElement(look, "font", color="000000", name="Arial", size="8")
        edges = box.left, box.top, box.left + box.width, box.top + box.height
        SubElement(look, "position").text = " ".join(str(round(edge)) for edge in edges)
        if node.description:
            SubElement(look, "comment").text = xml_safe(node.description)
    return xml_text(root)


def read_xdsl(content: bytes) -> Network:
    root = xml_root(content)
    nodes = root.findall("NODES/*")
    problems = [
        unsupported(node.get("id", ""), feature) for node in nodes if (feature := _feature(node))
    ]
    if root.find("DYNAMIC") is not None:
        problems.append("The network is dynamic. Unroll it in GeNIe, and save it again.")
    if problems:
        raise InputError(*problems)
    if root.find(".//CASE") is not None or root.find(".//EVIDENCE") is not None:
        note("The cases and findings stored in the file are not applied.")
    states = {node.get("id", ""): _states(node) for node in nodes}
    looks = {look.get("id", ""): (look, top) for look, top in _looks(root)}
    drafts = [_draft(node, states) for node in nodes]
    return assemble([_drawn(d, *looks[d.id]) if d.id in looks else d for d in drafts])


def _looks(root: Element) -> Iterator[tuple[Element, float]]:
    """Each with the top of its page. A submodel has its own page, which goes below the others."""
    top = 0.0
    for page in (*root.iterfind("EXTENSIONS/*"), *root.iterfind("EXTENSIONS//SUBMODEL")):
        looks = page.findall("NODE")
        yield from ((look, top) for look in looks)
        corners = [pair(look.findtext("POSITION", "").split()[2:]) for look in looks]
        top += max((corner[1] + MARGIN for corner in corners if corner), default=0)


def _drawn(draft: Draft, look: Element, page_top: float) -> Draft:
    draft = replace(
        draft, label=look.findtext("NAME", ""), description=look.findtext("COMMENT", "")
    )
    edges = look.findtext("POSITION", "").split()
    match pair(edges[:2]), pair(edges[2:]):
        case (left, top), (right, bottom):
            centre = (left + right) / 2, page_top + (top + bottom) / 2
            return replace(draft, position=centre, size=(right - left, bottom - top))
    return draft


def _feature(node: Element) -> str:
    if node.get("dynamic"):
        return "a temporal node"
    if node.tag in ("CPT", "DETERMINISTIC", "NOISYMAX"):
        return ""
    return FEATURES.get(node.tag, f"a {node.tag.lower()} node")


def _states(node: Element) -> tuple[str, ...]:
    return tuple(state.get("id", "") for state in node.findall("STATE"))


def _draft(node: Element, states: States) -> Draft:
    def words(tag: str) -> tuple[str, ...]:
        return tuple(node.findtext(tag, "").split())

    name, own, parents = node.get("id", ""), _states(node), words("PARENTS")
    if not name or not all(own):
        raise InputError(f"The node “{name}” or one of its states has no id.")
    return Draft(
        name,
        own,
        parents,
        noisy_max_table(name, parents, states, words("STRENGTHS"), words("PARAMETERS"))
        if node.tag == "NOISYMAX"
        else words("PROBABILITIES") or certain_cells(name, own, words("RESULTINGSTATES")),
        state_labels=tuple(state.get("label", "") for state in node.findall("STATE")),
        stored=node.findtext("PROPERTY[@id='delphinet']", "").strip(),
    )
