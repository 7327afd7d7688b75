"""Variables as a network file describes them, before they are checked and made a network."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bnbuild.files.assembly import States, probability, table_from_cells, table_shape, unrounded
from bnbuild.files.identifiers import relabelled, shown, shown_in_bif, without_equals
from bnbuild.maths.network import FloatArray, Network, Node, Pair, pair
from elicitation.errors import InputError, quoted

_PROPERTY = re.compile(r"(\w+)\s*[=:]?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Draft:
    id: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    # A finished table, or its cells as text: its own state varies fastest, then its last parent's.
    cells: Sequence[str] | FloatArray
    label: str = ""
    state_labels: tuple[str, ...] = ()
    stored: str = ""  # See `labels`.
    description: str | None = None  # None where the format has no field for one.
    position: Pair | None = None
    size: Pair | None = None


def unsupported(name: str, feature: str) -> str:
    return f"“{name}” is {feature}. Only discrete chance nodes with a full table can be read."


def stored_evidence(names: Sequence[str]) -> str:
    return f"The findings stored for {listed(names)} are not applied."


def listed(names: Sequence[str]) -> str:
    return quoted(dict.fromkeys(names))


def certain_cells(name: str, states: Sequence[str], results: Sequence[str]) -> list[str]:
    """A deterministic node's table, from the state that results in each row."""
    if unknown := [result for result in results if result not in states]:
        raise InputError(f"“{name}” results in “{unknown[0]}”, which is not one of its states.")
    return ["1" if state == result else "0" for result in results for state in states]


def assemble(drafts: Sequence[Draft]) -> Network:
    if twice := [name for name, n in Counter(draft.id for draft in drafts).items() if n > 1]:
        raise InputError(*(f"“{name}” is declared twice." for name in twice))
    states = {draft.id: draft.states for draft in drafts}
    return _renamed({draft.id: _node(draft, states) for draft in drafts})


def _renamed(nodes: dict[str, Node]) -> Network:
    """From nodes by identifier, whose parents are identifiers. A shared label gains its id."""
    uses = Counter(node.name for node in nodes.values())
    names = {i: n.name if uses[n.name] == 1 else f"{n.name} ({i})" for i, n in nodes.items()}
    network = Network(
        tuple(
            replace(node, name=names[i], parents=tuple(names[p] for p in node.parents))
            for i, node in nodes.items()
        )
    )
    for node in network.nodes:
        # An escape in a file can spell these, and neither UTF-8 nor PostgreSQL can hold them.
        text = "".join((node.name, node.category, node.description, *node.states))
        if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
            raise InputError(f"“{shown(node.name)}” holds a character that is not text.")
    return network


def _node(draft: Draft, states: States) -> Node:
    if isinstance(table := draft.cells, Sequence):
        shape = table_shape(draft.id, draft.parents, states)
        table = table_from_cells(draft.id, [probability(draft.id, text) for text in table], shape)
    node = Node(draft.id, draft.states, draft.parents, unrounded(table))
    if draft.stored:
        node = relabelled(node, draft.stored)
    else:
        labelled = (
            len(set(draft.state_labels) - {""}) == len(draft.state_labels) == len(node.states)
        )
        names = draft.state_labels if labelled else draft.states
        node = replace(node, name=_as_typed(draft.id), states=tuple(map(_as_typed, names)))
    # A stored text is exact, so it stands unless its field was edited in another program.
    if (label := draft.label.strip()) and shown(label).split() != shown(node.name).split():
        node = replace(node, name=_as_typed(label))
    if draft.description is not None and not _shows(draft.description, node.description):
        node = replace(node, description=_as_typed(draft.description.strip()))
    return replace(node, position=draft.position, size=draft.size)


def _as_typed(text: str) -> str:
    """No-break spaces and detached accents become the look-alikes that a keyboard gives."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _shows(field: str, stored: str) -> bool:
    forms = (stored, shown_in_bif(stored), without_equals(stored))
    return shown(field).split() in (shown(form).split() for form in forms)


def with_properties(draft: Draft, properties: Iterable[str]) -> Draft:
    matches = (_PROPERTY.fullmatch(unquoted(text)) for text in properties)
    values = {match[1].lower(): unquoted(match[2]) for match in matches if match}
    return replace(
        draft,
        stored=values.get("delphinet", ""),
        description=values.get("description", values.get("comment")),
        position=pair(values.get("position", "").strip("()").replace(",", " ").split()),
    )


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text.startswith('"') and text.endswith('"') else text
