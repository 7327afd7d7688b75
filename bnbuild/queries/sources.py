"""Where each variable's table comes from: for the next build, and in a version."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from bnbuild.maths.kept import Placed
from bnbuild.maths.network import Node
from bnbuild.maths.uncertainty import Uncertainty
from bnbuild.models import NetworkVersion, TableSource
from elicitation.models import Study
from probabilities.handover import reopened_after
from structure.handover import ChosenStructure
from variables.handover import Variable


@dataclass(frozen=True)
class Sources:
    """Each mapping is by variable. One that is in none of them is the panel's."""

    chosen: dict[str, TableSource]
    placed: dict[str, Placed]  # The chosen tables that still fit the structure.
    reopened: dict[str, int]  # The last round whose answers are set aside.

    @property
    def tables(self) -> dict[str, np.ndarray]:
        return {name: each.table for name, each in self.placed.items()}

    @property
    def uncertainty(self) -> Uncertainty:
        return {name: each.uncertainty for name, each in self.placed.items() if each.uncertainty}

    @property
    def lapsed(self) -> list[str]:
        return sorted(self.chosen.keys() - self.placed)

    @property
    def problems(self) -> list[str]:
        problem = _(
            "The causes, states or meaning of “%(name)s” no longer fit its kept table. "
            "Choose its source again, under “Sources”."
        )
        return [problem % {"name": name} for name in self.lapsed]

    def as_json(self) -> dict[str, dict[str, Any]]:
        """As a version records them."""
        panel = {name: {"kind": "panel", "after": n} for name, n in self.reopened.items()}
        return panel | {
            name: {"kind": source.kind, "words": source.words, "patients": source.patients}
            for name, source in self.chosen.items()
        }

    def in_words(self, name: str) -> str:
        return self.chosen[name].words if name in self.chosen else _panel(self.reopened.get(name))


def sources_for(study: Study, chosen: ChosenStructure) -> Sources:
    names = {row.pk: name for name, row in chosen.rows.items()}
    by_key = {key: name for name, row in chosen.rows.items() for key in row.states_keys}
    own = {names[s.variable_id]: s for s in study.table_sources.all() if s.variable_id in names}
    placed = {}
    for name, source in own.items():
        *parents, variable = (by_key.get(key, "") for key in source.keys)
        wanted, table = chosen.structure.parents(name), np.array(source.table, dtype=float)
        if variable == name and sorted(parents) == sorted(wanted):
            placed[name] = Placed(table, source.uncertainty).rearranged(
                [parents.index(parent) for parent in wanted]
            )
    after = {names[pk]: n for pk, n in reopened_after(study).items() if pk in names}
    return Sources(own, placed, after)


def table_in(version: NetworkVersion, chosen: ChosenStructure, name: str) -> Placed | None:
    """The version's table for one of today's variables, unless its causes or states differ."""
    wanted = [*chosen.structure.parents(name), name]
    nodes = [node for each in wanted if (node := node_for(version, chosen.rows[each]))]
    if len(nodes) < len(wanted) or {n.name for n in nodes[:-1]} != set(nodes[-1].parents):
        return None
    own = nodes[-1]
    orders = [state_order(version, n, chosen.rows[w]) for w, n in zip(wanted, nodes, strict=True)]
    placed = Placed(own.table, version.uncertainty.get(own.name, {}))
    return placed.rearranged([own.parents.index(node.name) for node in nodes[:-1]], orders)


def node_for(version: NetworkVersion, row: Variable) -> Node | None:
    """By key, which outlives a renaming. A file's variable is known by its name and states."""
    for node in version.network.nodes:
        if _has_key(version, node):
            if version.variable_keys[node.name] in row.states_keys:
                return node
        elif (node.name, set(node.states)) == (row.name, set(row.states)):
            return node
    return None


def state_order(version: NetworkVersion, node: Node, row: Variable) -> list[int]:
    """For each of the variable's states, its place among those of its `node_for`."""
    if _has_key(version, node):
        return list(range(len(node.states)))
    return [node.states.index(state) for state in row.states]


def _has_key(version: NetworkVersion, node: Node) -> bool:
    return "." in version.variable_keys.get(node.name, "")


def source_in_words(version: NetworkVersion, name: str) -> str:
    """A sentence that says where one of the version's tables came from."""
    if steps := _revisions(version, name):
        return revised_in_words(version.study, steps[0].number, steps[0].settings["change"])
    if version.elicited.origin != NetworkVersion.Origin.BUILT:
        return _("An imported network.")
    recorded = version.elicited.sources.get(name, {})
    return recorded.get("words") or _panel(recorded.get("after"))


def sources_of(version: NetworkVersion) -> dict[str, str]:
    return {name: source_in_words(version, name) for name in version.network.names}


def by_source(version: NetworkVersion) -> dict[str, list[str]]:
    """Each source in words, with its variables."""
    groups: dict[str, list[str]] = {}
    for name, words in sorted(sources_of(version).items()):
        groups.setdefault(words, []).append(name)
    return groups


def revised_in_words(study: Study, number: int, change: str) -> str:
    words = _("Revised with %(cases)s in version %(number)s, by %(change)s.")
    return words % (study.nouns | {"number": number, "change": change})


def patients_behind(version: NetworkVersion, name: str) -> dict[str, bool]:
    """By fingerprint, the datasets that shaped a table, and whether it counted their patients."""
    seen = dict(version.elicited.sources.get(name, {}).get("patients", {}))
    for step in _revisions(version, name):
        fingerprint = step.settings["patients"]
        seen[fingerprint] = seen.get(fingerprint, False) or name in step.settings["learnt"]
    return seen


def differs(node: Node, other: Node) -> bool:
    return node.parents != other.parents or not np.array_equal(node.table, other.table)


def _revisions(version: NetworkVersion, name: str) -> list[NetworkVersion]:
    """The newest first."""
    return [
        step
        for step, before in zip(version.lineage, version.lineage[1:], strict=False)
        if "change" in step.settings and differs(step.network[name], before.network[name])
    ]


def _panel(after: int | None) -> str:
    if after:
        return _("The panel, asked afresh after round %(number)s.") % {"number": after}
    return _("The panel.")
