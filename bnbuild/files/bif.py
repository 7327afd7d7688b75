"""BIF files, and Microsoft's DSC files, which lay out their tables in the same way."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from bnbuild.files import assembly
from bnbuild.files.drafts import Draft, assemble, unquoted, with_properties
from bnbuild.files.identifiers import identifiers, labels_hex, shown_in_bif
from bnbuild.files.syntax import boxes, centre, numbers
from bnbuild.files.tokens import Tokens
from bnbuild.maths.network import FloatArray, Network
from elicitation.errors import InputError

# Names need no quotes even if they hold spaces or commas, and older files have no commas between
# them. So each way of dividing a list is tried until it gives as many names as the file declares.
_NAMES = [re.compile(rf'(?:"[^"]*"|(?!{gap}).)+', re.DOTALL) for gap in (",", r",\s", r"[\s,|]")]
# Colons and equals signs only separate, as commas and bars do.
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<token>"[^"]*"|[{}()\[\];]|(?:(?!//|/\*)[^\s{}()\[\];,|:=])+)',
    re.DOTALL,
)


@dataclass
class BifTable:
    parents: tuple[str, ...]
    # By the parents' states, or by the word `table` or `default`.
    entries: dict[tuple[str, ...] | str, list[float]] = field(default_factory=dict)


def _names(text: str, fit: Callable[[tuple[str, ...]], bool]) -> tuple[str, ...]:
    for pattern in _NAMES:
        if fit(names := tuple(unquoted(name) for name in pattern.findall(text) if name.strip())):
            break
    return names


def read_states(tokens: Tokens, name: str) -> tuple[str, ...]:
    """From `discrete [ 2 ] { a, b };`."""
    tokens.expect("discrete")
    tokens.expect("[")
    count = " ".join(tokens.words_until("]"))
    tokens.expect("{")
    states = _names(tokens.text_until("}"), lambda names: str(len(names)) == count)
    if count != str(len(states)):
        raise tokens.error(f"“{name}” declares {count} states, and lists {len(states)}.")
    tokens.accept(";")
    return states


def read_table(tokens: Tokens, variables: Collection[str], tables: dict[str, BifTable]) -> None:
    """Adds the block that starts here to `tables`."""
    tokens.expect("probability")
    tokens.expect("(")
    heading = tokens.text_until("{").removesuffix(")").replace("|", ", ", 1)
    name, *parents = _names(heading, lambda names: all(n in variables for n in names)) or ("",)
    if name in tables:
        raise tokens.error(f"“{name}” has two tables.")
    table = tables[name] = BifTable(tuple(parents))
    while not tokens.accept("}"):
        if tokens.accept("property"):
            tokens.text_until(";")
            continue
        key, cells = _row(tokens, name, len(parents))
        if key in table.entries:
            raise tokens.error(f"“{name}” has this row twice.")
        table.entries[key] = [assembly.probability(name, cell) for cell in cells]


def _row(tokens: Tokens, name: str, parents: int) -> tuple[tuple[str, ...] | str, list[str]]:
    key: tuple[str, ...] | str
    if tokens.accept("("):
        given, _, cells = tokens.text_until(";").rpartition(")")
        key = _names(given, lambda names: len(names) == parents)
    else:
        key = "default" if tokens.accept("default") else "table"
        # DSC leaves out the word “table” where there are no parents.
        if key == "table" and not tokens.accept("table") and parents:
            raise tokens.error(f"Expected a row of “{name}”, and found “{tokens.word()}”.")
        cells = tokens.text_until(";")
    return key, re.findall(r"[^\s,:=]+", cells)


def network_of(
    drafts: Mapping[str, Draft], tables: Mapping[str, BifTable], states: assembly.States
) -> Network:
    """`states` are as the tables' rows call them."""
    if missing := [name for name in drafts if name not in tables]:
        raise InputError(*(f"“{name}” has no table." for name in missing))
    cells = {name: _cells(name, table, states) for name, table in tables.items()}
    return assemble(
        [replace(d, parents=tables[name].parents, cells=cells[name]) for name, d in drafts.items()]
    )


def _cells(name: str, table: BifTable, states: assembly.States) -> FloatArray:
    shape = assembly.table_shape(name, table.parents, states)
    rows = {key: row for key, row in table.entries.items() if isinstance(key, tuple)}
    for key in rows:
        known = (state in states[parent] for parent, state in zip(table.parents, key, strict=False))
        if len(key) != len(table.parents) or not all(known):
            raise InputError(f"The row ({', '.join(key)}) of “{name}” does not match its parents.")
    if "table" not in table.entries:
        default = table.entries.get("default")
        return assembly.table_from_rows(name, table.parents, states, rows, default)
    if rows:
        raise InputError(f"“{name}” has both a whole table and separate rows.")
    # In a whole table, the variable's own state varies slowest.
    cells = assembly.table_from_cells(name, table.entries["table"], (shape[-1], *shape[:-1]))
    return np.moveaxis(cells, 0, -1)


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
