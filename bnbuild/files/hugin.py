"""Hugin's NET language. In a table the node's own state varies fastest, then its last parent's."""

import re
from dataclasses import replace
from math import isfinite

from bnbuild.files.assembly import ROUNDING
from bnbuild.files.drafts import Draft, assemble, unsupported
from bnbuild.files.identifiers import identifiers, labels_hex, shown, shown_lines, without_equals
from bnbuild.files.syntax import boxes, centre, nested
from bnbuild.files.tokens import Block, Tokens, read_blocks
from bnbuild.maths.network import Network, pair
from elicitation.errors import InputError
from elicitation.files.notes import note

_TOKEN = re.compile(r'%[^\n]*|(?P<token>"(?:[^"\\\n]|\\.)*"|[{}();=|"]|[^\s{}();=|,"%]+)')


def hugin_text(network: Network) -> str:
    ids, places = identifiers(network), boxes(network)
    lines = ["net", "{", "    node_size = (140 26);", "}"]
    for node in network.nodes:
        states = " ".join(f'"{state}"' for state in ids.states[node.name].values())
        x, y = centre(places[node.name])
        description = _label(without_equals(node.description))
        lines += [
            f"node {ids.variables[node.name]}\n{{",
            f"    states = ({states});",
            f'    label = "{_label(shown(node.name))}";',
            f"    position = ({x} {y});",
            *([f'    HR_Desc = "{description}";'] if description else []),
            *(
                f'    HR_State_{i} = "{_label(shown(state))}";'
                for i, state in enumerate(node.states)
            ),
            f'    delphinet = "{labels_hex(node)}";\n}}',
        ]
    for node in network.nodes:
        given = " | " + " ".join(ids.variables[p] for p in node.parents) if node.parents else ""
        lines += [
            f"potential ({ids.variables[node.name]}{given})\n{{",
            f"    data = {nested(node.table, ' ')};\n}}",
        ]
    return "\n".join(lines) + "\n"


def _label(name: str) -> str:
    """pgmpy finds a declaration in “lymph node biopsy”, unless the space is a no-break one."""
    return re.sub("(node|potential) ", "\\1\xa0", shown_lines(name, r"\n"))


def read_hugin(text: str) -> Network:
    blocks = read_blocks(Tokens(text, _TOKEN))
    if len(classes := [block for block in blocks if block.heading[0] == "class"]) > 1:
        names = ", ".join(f"“{block.heading[-1]}”" for block in classes)
        raise InputError(f"The file holds several networks: {names}. Save each by itself.")
    nodes, potentials, problems = [], dict[str, Block](), []
    for block in (inner for b in blocks for inner in (b.blocks if b in classes else [b])):
        match block.heading:
            case ["net"]:
                pass
            case ["node", _] | ["discrete", "node", _]:
                nodes.append(block)
            case ["potential", name] | ["potential", name, "|", *_]:
                if potentials.setdefault(name, block) is not block:
                    problems.append(f"“{name}” has two tables.")
            case ["instance", name, *_]:
                problems.append(unsupported(name, "an instance of another network"))
            case [*kind, name]:
                feature = " ".join(word for word in kind if word != "node") or "nameless"
                problems.append(unsupported(name, f"a {feature} node"))
    strays = sorted(potentials.keys() - {node.heading[-1] for node in nodes})
    if problems := problems or [f"“{name}” has a table, but is no variable." for name in strays]:
        raise InputError(*problems)
    return assemble([_rescaled(_draft(node, potentials)) for node in nodes])


def _draft(node: Block, potentials: dict[str, Block]) -> Draft:
    name = node.heading[-1]
    potential = potentials.get(name, Block([]))
    if "data" not in potential.fields:
        feature = "an expression" if "model_data" in potential.fields else "a node"
        raise InputError(unsupported(name, f"{feature} with no table"))
    if "model_data" in potential.fields:
        note(f"The expression of “{name}” is not kept, only its table.")
    states = _texts(node, "states")
    return Draft(
        name,
        states if any(states) else _texts(node, "state_values"),
        tuple(potential.heading[3:]),
        potential.fields["data"],
        label="".join(_texts(node, "label")),
        stored="".join(_texts(node, "delphinet")),
        description=_description(node),
        position=pair(node.fields.get("position", ())),
    )


def _description(node: Block) -> str:
    text = "".join(word[1:-1] for word in node.fields.get("hr_desc", ()))
    return re.sub(r'\\([n"\\])', lambda escape: escape[1].replace("n", "\n"), text)


def _texts(block: Block, key: str) -> tuple[str, ...]:
    words = block.fields.get(key, ())
    return tuple(w.removeprefix('"').removesuffix('"').replace('\\"', '"') for w in words)


def _rescaled(draft: Draft) -> Draft:
    """Hugin takes a row as weights, which need not total 1."""
    try:
        weights, size = [float(cell) for cell in draft.cells], len(draft.states)
        rows = [weights[start : start + size] for start in range(0, len(weights), size)]
    except ValueError:
        return draft  # `assemble` names the fault.
    usable = all(min(row) >= 0 and sum(row) > 0 and isfinite(sum(row)) for row in rows)
    if not usable or all(abs(sum(row) - 1) <= ROUNDING for row in rows):
        return draft
    note(f"The rows of “{draft.id}” are weights, and were rescaled to total 1, as Hugin does.")
    return replace(draft, cells=[repr(weight / sum(row)) for row in rows for weight in row])
