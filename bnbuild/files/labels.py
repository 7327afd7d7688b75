"""What people typed, kept beside the identifiers so that our own files come back unchanged."""

import json
from dataclasses import replace

from bnbuild.files.identifiers import state_identifiers, unspelled_state_identifiers
from bnbuild.maths.network import Node
from elicitation.errors import InputError

KINDS = {"name": str, "states": list, "category": str, "normal": int, "serious": bool}


def labels_json(node: Node) -> str:
    described = {"description": node.description} if node.description else {}
    return json.dumps({key: getattr(node, key) for key in KINDS} | described)


def labels_hex(node: Node) -> str:
    """Other programs' parsers trip over quotes, brackets and keywords, even inside a string."""
    return labels_json(node).encode().hex()


def shown(name: str) -> str:
    """A name as a label field can hold it. Hugin's strings have no way to escape a quote."""
    printable = "".join(c if c.isprintable() else " " for c in name)
    return printable.replace('"', "”").replace("\\", "∖").strip()


def shown_in_bif(text: str) -> str:
    """pyAgrum ends a property at its first semicolon, even inside quotes."""
    return shown(text).replace(";", ",")


def shown_lines(text: str, line_end: str = "\n") -> str:
    return line_end.join(map(shown, text.splitlines()))


def relabelled(node: Node, stored: str) -> Node:
    """`stored` is what either writer above made. States reordered since must not be misnamed."""
    try:
        values = json.loads(stored if stored.startswith("{") else bytes.fromhex(stored))
        labels = {key: values[key] for key in KINDS}
        typed = all(type(labels[key]) is kind for key, kind in KINDS.items())
        states = labels["states"] = tuple(labels["states"])
        forms = (state_identifiers(states).values(), unspelled_state_identifiers(states), states)
        if typed and node.states in map(tuple, forms):
            return replace(node, **labels, description=str(values.get("description", "")))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError(f"The “delphinet” property of “{node.name}” does not match it. Remove it.")
