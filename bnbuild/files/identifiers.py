"""Identifiers that every format accepts, and the labels that keep the real names."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from anyascii import anyascii

from bnbuild.maths.network import Network, Node
from elicitation.errors import InputError
from elicitation.files.output import csv_text

LONGEST = 30
# Words that BIF, Hugin or Netica files reserve.
KEYWORDS = frozenset(
    {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}
    | {"net", "node", "potential", "data", "states", "label", "position", "class", "continuous"}
    | {"decision", "utility", "function", "instance", "normal", "bnet", "define"}
)
# Dropping these would leave “<5” and “>5” told apart only by a counter.
SIGNS = {"<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "+": "plus"}
# A dash that joins two words or numbers is a hyphen or a range. Any other is a minus sign.
_DASH = re.compile(r"(?P<joining>(?<=[\w)%])\s*[-−–—]+(?=\s*[-−(<>≤≥]?\w))|[-−–—]")
KINDS = {"name": str, "states": list, "category": str, "normal": int, "serious": bool}
# Written only where they differ from `Node`'s defaults.
OPTIONAL_KINDS = {"description": str, "improves": int, "is_usual_care": bool}


@dataclass(frozen=True)
class Identifiers:
    variables: dict[str, str]  # By the variable's name.
    states: dict[str, dict[str, str]]  # By the variable's name, then the state's.


def identifiers(network: Network) -> Identifiers:
    return Identifiers(
        variables=_identifiers(network.names, prefix="v"),
        states={node.name: state_identifiers(node.states) for node in network.nodes},
    )


def state_identifiers(states: Sequence[str]) -> dict[str, str]:
    return _identifiers(states, prefix="s")


def unspelled_state_identifiers(states: Sequence[str]) -> list[str]:
    """As in the files that Delphinet's first release wrote, which dropped all but Latin letters."""
    return _unique(_cut(_plain(state, "s")) for state in states)


def _identifiers(names: Sequence[str], prefix: str) -> dict[str, str]:
    """Names that would look alike have their symbols named, and keep both ends if they are long."""
    stems = [_cut(_plain(_spelled(name), prefix)) for name in names]
    uses = Counter(stem.lower() for stem in stems)
    for place, (name, stem) in enumerate(zip(names, stems, strict=True)):
        if uses[stem.lower()] > 1 or stem == prefix:
            full = _plain(_spelled(name, symbols=True), prefix)
            half = LONGEST // 2
            ends = f"{full[: half - 1].rstrip('_')}_{full[-half:].lstrip('_')}"
            stems[place] = _cut(full if len(full) <= LONGEST else ends)
    return dict(zip(names, _unique(stems), strict=True))


def _unique(stems: Iterable[str]) -> list[str]:
    """Distinct even to a program that ignores case."""
    taken = set(KEYWORDS)
    chosen = []
    for stem in stems:
        candidate, count = stem, 1
        while candidate.lower() in taken:
            count += 1
            candidate = f"{stem[: LONGEST - len(str(count)) - 1]}_{count}"
        taken.add(candidate.lower())
        chosen.append(candidate)
    return chosen


def _spelled(name: str, *, symbols: bool = False) -> str:
    """In Latin letters, with words for minus signs and, if asked, for every other symbol."""
    name = unicodedata.normalize("NFC", name).replace("+/-", "±").replace("±", "+ minus ")
    name = _DASH.sub(lambda dash: " " if dash["joining"] else " minus ", name)

    def spelled(character: str) -> str:
        kind = unicodedata.category(character)[0]
        if kind in "LMN":
            return anyascii(character).replace("'", "")
        if symbols and kind in "PS" and character not in (*SIGNS, "_"):
            return f" {unicodedata.name(character, '').lower().removesuffix(' sign')} "
        return character

    return "".join(map(spelled, name))


def _plain(name: str, prefix: str) -> str:
    for sign, word in SIGNS.items():
        name = name.replace(sign, f" {word} ")
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
    )
    plain = "_".join(re.findall("[A-Za-z0-9]+", letters))
    return plain if plain[:1].isalpha() and plain.lower() not in KEYWORDS else f"{prefix}_{plain}"


def _cut(plain: str) -> str:
    return plain[:LONGEST].rstrip("_")


def names_csv_text(network: Network) -> str:
    ids = identifiers(network)
    return csv_text(
        ("variable", "state", "variable_id", "state_id"),
        (
            (variable, state, ids.variables[variable], state_id)
            for variable, states in ids.states.items()
            for state, state_id in states.items()
        ),
    )


def labels_json(node: Node) -> str:
    changed = [key for key in OPTIONAL_KINDS if getattr(node, key) != getattr(Node, key)]
    return json.dumps({key: getattr(node, key) for key in (*KINDS, *changed)})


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


def without_equals(text: str) -> str:
    """pgmpy takes an equals sign in an XMLBIF or Hugin description for the file's own syntax."""
    return text.replace("=", "\N{FULLWIDTH EQUALS SIGN}")


def shown_lines(text: str, line_end: str = "\n") -> str:
    return line_end.join(map(shown, text.splitlines()))


def relabelled(node: Node, stored: str) -> Node:
    """`stored` is what either writer above made. States reordered since must not be misnamed."""
    try:
        values = json.loads(stored if stored.startswith("{") else bytes.fromhex(stored))
        kinds = KINDS | {key: kind for key, kind in OPTIONAL_KINDS.items() if key in values}
        labels = {key: values[key] for key in kinds}
        typed = all(type(labels[key]) is kind for key, kind in kinds.items())
        states = labels["states"] = tuple(labels["states"])
        forms = (state_identifiers(states).values(), unspelled_state_identifiers(states), states)
        has_outcome = labels.get("improves", 0) in range(len(states))
        if typed and has_outcome and node.states in map(tuple, forms):
            return replace(node, **labels)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError(f"The “delphinet” property of “{node.name}” does not match it. Remove it.")
