"""Microsoft's DSC, as bnlearn writes it. A table's rows give the parents' states by number."""

import re

from bnbuild.files.bif_tables import BifTable, network_of, read_states, read_table
from bnbuild.files.drafts import Draft, unquoted, with_properties
from bnbuild.files.tokens import Tokens
from bnbuild.maths.network import Network

# Colons and equals signs only separate, as commas and bars do.
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<token>"[^"]*"|[{}()\[\];]|(?:(?!//|/\*)[^\s{}()\[\];,|:=])+)',
    re.DOTALL,
)


def read_dsc(text: str) -> Network:
    tokens = Tokens(text, _TOKEN)
    drafts, tables = dict[str, Draft](), dict[str, BifTable]()
    tokens.accept("belief")
    tokens.expect("network")
    tokens.word()
    while tokens:
        if tokens.accept("{") or tokens.accept("properties"):
            tokens.text_until("}")
        elif tokens.accept("node"):
            if (name := unquoted(tokens.text_until("{"))) in drafts:
                raise tokens.error(f"“{name}” is declared twice.")
            drafts[name] = _node(tokens, name)
        else:
            read_table(tokens, drafts, tables)
    numbers = {name: tuple(map(str, range(len(d.states)))) for name, d in drafts.items()}
    return network_of(drafts, tables, numbers)


def _node(tokens: Tokens, name: str) -> Draft:
    states: tuple[str, ...] = ()
    label, properties = "", []
    while not tokens.accept("}"):
        if tokens.accept("type"):
            states = read_states(tokens, name)
        elif tokens.accept("name"):
            label = unquoted(tokens.text_until(";"))
        else:
            properties.append(tokens.text_until(";"))
    return with_properties(Draft(name, states, (), (), label=label), properties)
