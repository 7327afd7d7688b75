"""The Bayesian Interchange Format, version 0.15."""

from bnbuild.files.bif_tables import BifTable, network_of, read_states, read_table
from bnbuild.files.drafts import Draft, unquoted, with_properties
from bnbuild.files.identifiers import identifiers, labels_hex, shown_in_bif
from bnbuild.files.syntax import boxes, centre, numbers
from bnbuild.files.tokens import Tokens
from bnbuild.maths.network import Network


def bif_text(network: Network) -> str:
    ids, lines = identifiers(network), ["network unknown {", "}"]
    places = boxes(network) if any(node.position for node in network.nodes) else {}
    for node in network.nodes:
        description = shown_in_bif(node.description)
        states = ", ".join(ids.states[node.name].values())
        lines += [
            f"variable {ids.variables[node.name]} {{",
            f"  type discrete [ {len(node.states)} ] {{ {states} }};",
            *([f"  property position = {centre(places[node.name])} ;"] if places else []),
            *([f'  property description = "{description}" ;'] if description else []),
            f"  property delphinet = {labels_hex(node)} ;\n}}",
        ]
    for node in network.nodes:
        parents = " | " + ", ".join(ids.variables[p] for p in node.parents) if node.parents else ""
        lines.append(f"probability ( {ids.variables[node.name]}{parents} ) {{")
        for given, row in network.rows(node.name):
            key = ", ".join(ids.states[parent][state] for parent, state in given.items())
            lines.append(f"  {f'({key})' if given else 'table'} {numbers(row, ', ')};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def read_bif(text: str) -> Network:
    tokens = Tokens(text)
    drafts, tables, networks = dict[str, Draft](), dict[str, BifTable](), 0
    while tokens:
        if tokens.accept("network"):
            if (networks := networks + 1) > 1:
                raise tokens.error("A second network starts here. Save each by itself.")
            tokens.text_until("}")
        elif tokens.accept("variable"):
            if (name := unquoted(tokens.text_until("{"))) in drafts:
                raise tokens.error(f"“{name}” is declared twice.")
            drafts[name] = _variable(tokens, name)
        else:
            read_table(tokens, drafts, tables)
    return network_of(drafts, tables, {name: draft.states for name, draft in drafts.items()})


def _variable(tokens: Tokens, name: str) -> Draft:
    states: tuple[str, ...] = ()
    properties = []
    while not tokens.accept("}"):
        if tokens.accept("property"):
            properties.append(tokens.text_until(";"))
        else:
            tokens.expect("type")
            states = read_states(tokens, name)
    return with_properties(Draft(name, states, (), ()), properties)
