"""A discrete Bayesian network: its variables, tables and links."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from elicitation.errors import InputError
from probabilities.maths.questions import row_name
from variables.maths.states import NEGATIVE

FloatArray = NDArray[np.float64]
Pair = tuple[float, float]

SUM_TOLERANCE = 1e-9
MAX_PIXELS = 1e9


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: FloatArray  # One axis per parent, in order, and a last axis for this node's states.
    category: str = ""  # A `Category` value; blank where a file does not say.
    normal: int = 0
    serious: bool = False
    improves: int | None = None  # A treatment's good outcome, where it was named or confirmed.
    description: str = ""
    position: Pair | None = None  # Its centre where a file drew it, in pixels from the top left.
    size: Pair | None = None  # Its width and height there.
    counted: int | None = None  # For any but a treatment, `Definition.counted`.
    is_usual_care: bool = False  # See `Definition.is_usual_care`.


@dataclass(frozen=True, eq=False)
class Network:
    """Making one with a cycle, a misshapen table or a row not totalling 1 raises `InputError`."""

    nodes: tuple[Node, ...]

    def __post_init__(self) -> None:
        if problems := [*_naming_problems(self.nodes)] or [*self._table_problems()]:
            raise InputError(*problems)
        _ = self.order

    def __getitem__(self, name: str) -> Node:
        return self._by_name[name]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes)

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many states each variable has."""
        return tuple(len(node.states) for node in self.nodes)

    @cached_property
    def families(self) -> tuple[tuple[int, ...], ...]:
        """For each table, the places of the variables along its axes."""
        return tuple(tuple(self.places[name] for name in (*n.parents, n.name)) for n in self.nodes)

    @cached_property
    def links(self) -> tuple[tuple[str, str], ...]:
        """Each is a cause and its effect."""
        return tuple((parent, node.name) for node in self.nodes for parent in node.parents)

    @cached_property
    def order(self) -> tuple[str, ...]:
        """Every variable, causes before their effects."""
        try:
            return tuple(TopologicalSorter({n.name: n.parents for n in self.nodes}).static_order())
        except CycleError as error:
            raise InputError(f"The network has a cycle: {' → '.join(error.args[1])}.") from None

    @cached_property
    def has_roles(self) -> bool:
        """Other programs' files give none, until a researcher confirms them."""
        return all(node.category for node in self.nodes)

    def with_suggested_normals(self) -> Self:
        """Each variable with no category takes its commonest state as normal.

        The shares treat a variable's parents as independent, which takes one pass over the tables
        however dense the network is. Of equally common states, one such as "no" is preferred.
        """
        if self.has_roles:
            return self
        shares: dict[str, FloatArray] = {}
        for name in self.order:
            shares[name] = self[name].table
            for parent in self[name].parents:
                shares[name] = np.tensordot(shares[parent], shares[name], axes=1)

        def suggested(node: Node) -> Node:
            ranks = [
                (round(share, 9), bool(NEGATIVE.fullmatch(state)))
                for state, share in zip(node.states, shares[node.name].tolist(), strict=True)
            ]
            return node if node.category else replace(node, normal=ranks.index(max(ranks)))

        return type(self)(tuple(map(suggested, self.nodes)))

    @property
    def positions(self) -> dict[str, Pair]:
        return {node.name: node.position for node in self.nodes if node.position}

    def with_tables(self, tables: Mapping[str, FloatArray]) -> Self:
        """Variables that `tables` does not name keep their own."""
        return type(self)(tuple(replace(n, table=tables.get(n.name, n.table)) for n in self.nodes))

    def placed_at(self, positions: Mapping[str, Pair]) -> Self:
        nodes = (replace(n, position=positions.get(n.name, n.position)) for n in self.nodes)
        return type(self)(tuple(nodes))

    def annotated_like(self, earlier: Mapping[str, Node]) -> Self:
        """With the description, position and size of the node that `earlier` has for each name."""
        return type(self)(
            tuple(
                replace(node, description=old.description, position=old.position, size=old.size)
                if (old := earlier.get(node.name))
                else node
                for node in self.nodes
            )
        )

    def given(self, name: str, row: Iterable[SupportsIndex]) -> tuple[tuple[str, str], ...]:
        """Each parent with its state, at one row of a variable's table."""
        return tuple((p, self[p].states[i]) for p, i in zip(self[name].parents, row, strict=True))

    def rows(self, name: str) -> Iterator[tuple[dict[str, str], FloatArray]]:
        """Each combination of the parents' states, the last varying fastest, with its row."""
        node = self[name]
        combinations = product(*(self[parent].states for parent in node.parents))
        for states, row in zip(combinations, node.table.reshape(-1, len(node.states)), strict=True):
            yield dict(zip(node.parents, states, strict=True)), row

    def to_json(self) -> dict[str, Any]:
        """Lists, strings and numbers only, as a JSON column takes them. Nothing is rounded."""
        return {
            "format": 1,
            "nodes": [
                {
                    "name": node.name,
                    "states": list(node.states),
                    "parents": list(node.parents),
                    "table": node.table.tolist(),
                    "category": str(node.category),
                    "normal": int(node.normal),
                    "serious": bool(node.serious),
                }
                | ({} if node.improves is None else {"improves": node.improves})
                | ({} if node.counted is None else {"counted": node.counted})
                | ({"is_usual_care": True} if node.is_usual_care else {})
                | ({"description": node.description} if node.description else {})
                | ({"position": list(node.position)} if node.position else {})
                | ({"size": list(node.size)} if node.size else {})
                for node in self.nodes
            ],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            tuple(
                Node(
                    name=node["name"],
                    states=tuple(node["states"]),
                    parents=tuple(node["parents"]),
                    table=np.array(node["table"], dtype=float),
                    category=node["category"],
                    normal=node["normal"],
                    serious=node["serious"],
                    improves=node.get("improves"),
                    counted=node.get("counted"),
                    is_usual_care=bool(node.get("is_usual_care")),
                    description=str(node.get("description", "")),
                    position=pair(node.get("position", ())),
                    size=pair(node.get("size", ())),
                )
                for node in data["nodes"]
            )
        )

    @cached_property
    def _by_name(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    def _table_problems(self) -> Iterator[str]:
        for node in self.nodes:
            shape = tuple(len(self[name].states) for name in (*node.parents, node.name))
            if node.table.shape != shape:
                yield f"The table of “{node.name}” has shape {node.table.shape}, and needs {shape}."
                continue
            whole = np.abs(node.table.sum(axis=-1) - 1) <= SUM_TOLERANCE
            sound = (whole & (node.table >= 0).all(axis=-1)).ravel()
            if not sound.all():
                given, row = list(self.rows(node.name))[sound.argmin()]
                yield (
                    f"The probabilities of {row_name(node.name, given.items())} are "
                    f"{', '.join(f'{p:.10g}' for p in row)}, which total {row.sum():.10g}. "
                    "They must lie between 0 and 1, and total 1."
                )


def pair(values: Iterable[Any]) -> Pair | None:
    """Two lengths in pixels, or None: a damaged drawing is no reason to refuse a network."""
    try:
        first, second = map(float, values)
    except (TypeError, ValueError, OverflowError):
        return None
    return (first, second) if abs(first) + abs(second) < MAX_PIXELS else None


def _naming_problems(nodes: Sequence[Node]) -> Iterator[str]:
    names = [node.name for node in nodes]
    known = set(names)
    if not nodes:
        yield "The network has no variables."
    for name in _repeated(names):
        yield f"The network has two variables called “{name}”."
    for node in nodes:
        if not 0 <= node.normal < len(node.states):
            yield f"“{node.name}” needs states, of which one is its normal state."
        for state in _repeated(node.states):
            yield f"“{node.name}” has two states called “{state}”."
        for parent in _repeated(node.parents):
            yield f"“{node.name}” has “{parent}” as a parent twice."
        for parent in sorted(set(node.parents) - known):
            yield f"“{node.name}” has the parent “{parent}”, which is no variable."


def _repeated(names: Sequence[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def link_strengths(network: Network) -> list[tuple[str, str, float]]:
    """The most probability that changing the cause alone can move between the effect's states."""
    strengths = []
    for node in network.nodes:
        for axis, parent in enumerate(node.parents):
            rows = np.moveaxis(node.table, axis, 0)
            moved = max(np.abs(rows - row).sum(axis=-1).max() / 2 for row in rows)
            strengths.append((parent, node.name, float(moved)))
    return strengths
