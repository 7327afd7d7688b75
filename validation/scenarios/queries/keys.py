"""What identifies a variable from one network version to another."""

import hashlib
import json

from bnbuild.handover import NetworkVersion
from bnbuild.maths.network import Node


def variable_key(version: NetworkVersion, name: str) -> str:
    """A network from a file has only its names and states to go by."""
    return version.variable_keys.get(name) or key_by_name(version.network[name])


def key_by_name(node: Node) -> str:
    return hashlib.sha256(json.dumps([node.name, node.states]).encode()).hexdigest()[:16]


def item_key(scenario_key: str, version: NetworkVersion, name: str) -> str:
    return f"{scenario_key}:{variable_key(version, name)}"


def counterparts(version: NetworkVersion, other: NetworkVersion) -> dict[str, str]:
    """What `other` calls each of this version's variables that it has too."""
    both_keyed = version.variable_keys and other.variable_keys

    def names(of: NetworkVersion) -> dict[str, str]:
        return {
            variable_key(of, node.name) if both_keyed else key_by_name(node): node.name
            for node in of.network.nodes
        }

    theirs = names(other)
    return {name: theirs[key] for key, name in names(version).items() if key in theirs}
