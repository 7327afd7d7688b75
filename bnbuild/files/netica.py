"""Netica's DNET-1. In a table the node's own state varies fastest, then its last parent's."""

import re

from bnbuild.files import drafts
from bnbuild.files.identifiers import identifiers, labels_hex, shown
from bnbuild.files.syntax import boxes, centre, nested
from bnbuild.files.tokens import Block, Tokens, read_blocks
from bnbuild.maths.network import Network, pair
from elicitation.errors import InputError
from elicitation.files.notes import note

_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<token>"(?:[^"\\]|\\.)*"|[{}();="]|(?:(?!//)[^\s{}();=,"])+)',
    re.DOTALL,
)


def netica_text(network: Network) -> str:
    ids, places = identifiers(network), boxes(network)
    lines = ["// ~->[DNET-1]->~", "bnet network_1 {", "visual V1 {"]
    lines += ["    defdispform = LABELBOX;", "    nodelabeling = TITLE;", "    };"]
    for node in map(network.__getitem__, network.order):
        titles = ", ".join(f'"{shown(state)}"' for state in node.states)
        lines += [
            f"node {ids.variables[node.name]} {{",
            f'    user U0 {{delphinet = "{labels_hex(node)}";}};',
            "    kind = NATURE;\n    discrete = TRUE;\n    chance = CHANCE;",
            f"    states = ({', '.join(ids.states[node.name].values())});",
            f"    statetitles = ({titles});",
            f"    parents = ({', '.join(ids.variables[parent] for parent in node.parents)});",
            f"    probs = {nested(node.table, ', ')};",
            f'    title = "{shown(node.name)}";',
            *([f'    comment = "{_escaped(node.description)}";'] if node.description else []),
            f"    visual V1 {{center = {centre(places[node.name])};}};\n    }};",
        ]
    return "\n".join([*lines, "};\n"])


def _escaped(text: str) -> str:
    return r"\n".join(re.sub(r'["\\]', r"\\\g<0>", text).splitlines())


def read_netica(text: str) -> Network:
    nets = [b for b in read_blocks(Tokens(text, _TOKEN)) if b.heading[0] == "bnet"]
    if len(nets) != 1:
        raise InputError(f"A Netica file needs one network (bnet), and this has {len(nets)}.")
    nodes = []
    for block in (block for block in nets[0].blocks if block.heading[0] == "node"):
        if _text(block, "kind") == "CONSTANT":  # Netica's captions are nodes of this kind.
            note(f"“{block.heading[-1]}” is a constant or a caption, and is left out.")
        else:
            nodes.append(block)
    if problems := [drafts.unsupported(n.heading[-1], f) for n in nodes if (f := _feature(n))]:
        raise InputError(*problems)
    if seen := [
        n.heading[-1] for n in nodes if n.fields.keys() & {"evidence", "value", "likelihood"}
    ]:
        note(drafts.stored_evidence(seen))
    if computed := [node.heading[-1] for node in nodes if "equation" in node.fields]:
        note(f"The equations of {drafts.listed(computed)} are not kept, only their tables.")
    return drafts.assemble([_draft(node) for node in nodes])


def _feature(node: Block) -> str:
    """What makes it unreadable, if anything does."""
    if (kind := _text(node, "kind").lower()) not in ("nature", ""):
        return f"a {kind} node"
    if _text(node, "discrete") == "FALSE":
        return "a continuous node"
    if "delays" in node.fields:
        return "a node with time delays"
    if not node.fields.keys() & {"probs", "functable"}:
        return f"{'an equation' if 'equation' in node.fields else 'a node'} with no table"
    return ""


def _draft(node: Block) -> drafts.Draft:
    name, titles = node.heading[-1], _texts(node, "statetitles")
    states = _texts(node, "states") or titles or _texts(node, "levels")
    numbered = {f"#{place}": state for place, state in enumerate(states)}
    results = [numbered.get(result, result) for result in _texts(node, "functable")]
    return drafts.Draft(
        name,
        states,
        _texts(node, "parents"),
        node.fields.get("probs") or drafts.certain_cells(name, states, results),
        label=_text(node, "title"),
        state_labels=titles,
        stored="".join(_text(block, "delphinet") for block in node.blocks),
        description="".join(_texts(node, "comment", line_end="\n")),
        position=next(
            (pair(b.fields["center"]) for b in node.blocks if "center" in b.fields), None
        ),
    )


def _texts(block: Block, key: str, line_end: str = " ") -> tuple[str, ...]:
    def unescaped(escape: re.Match[str]) -> str:
        return {"n": line_end, "r": "", "t": " "}.get(escape[1], escape[1] or "")

    words = (word.removeprefix('"').removesuffix('"') for word in block.fields.get(key, ()))
    return tuple(re.sub(r"\\(?:\n\s*|(.))", unescaped, word) for word in words)


def _text(block: Block, key: str) -> str:
    return "".join(_texts(block, key))
