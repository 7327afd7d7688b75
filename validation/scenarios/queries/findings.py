"""A scenario's findings, and the keys that carry them from one network version to another."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Node
from elicitation.errors import InputError
from validation.maths.targets import observable
from validation.models import Scenario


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


def to_stored(version: NetworkVersion, findings: Mapping[str, str]) -> list[dict[str, Any]]:
    states = {node.name: node.states for node in observable(version.network)}
    if problems := [
        _("“%(name)s” is not a risk factor, sign or symptom in the network.") % {"name": name}
        if name not in states
        else _("“%(name)s” has no state “%(state)s”.") % {"name": name, "state": state}
        for name, state in findings.items()
        if state not in states.get(name, ())
    ]:
        raise InputError(*problems)
    if not findings:
        raise InputError(_("Findings: choose at least one. The network cannot read the vignette."))
    query(Engine(version.network), findings, ())  # Refuses impossible findings, naming them.
    return [stored_finding(version, name, findings[name]) for name in states if name in findings]


def stored_finding(version: NetworkVersion, name: str, state: str) -> dict[str, Any]:
    index = version.network[name].states.index(state)
    return {"key": variable_key(version, name), "index": index, "variable": name, "state": state}


def resolve(scenario: Scenario, version: NetworkVersion) -> tuple[dict[str, str], list[str]]:
    """The findings in this version's words, and a problem for each that it cannot take."""
    return resolve_among(scenario.findings, version, observable(version.network))


def resolve_among(
    stored_findings: Iterable[Mapping[str, Any]], version: NetworkVersion, among: Iterable[Node]
) -> tuple[dict[str, str], list[str]]:
    """As `resolve`, where a finding may be any of these variables."""
    nodes = {
        key: node for node in among for key in (variable_key(version, node.name), key_by_name(node))
    }
    findings, problems = {}, []
    for stored in stored_findings:
        node = nodes.get(stored["key"])
        if node is None and "." in stored["key"]:  # The same states, under another key.
            row = version.study.variables.filter(pk=stored["key"].partition(".")[0]).first()
            keys = row.states_keys if row and stored["key"] in row.states_keys else []
            node = next((nodes[key] for key in keys if key in nodes), None)
        if node is None and not version.variable_keys:  # A file has only names to go by.
            node = next((n for n in nodes.values() if _is_named(n, stored)), None)
        if node:
            findings[node.name] = node.states[stored["index"]]
        else:
            problem = _("“%(variable)s = %(state)s” has changed or left the network.")
            problems.append(problem % stored)
    return findings, problems


def usable_findings(scenario: Scenario, version: NetworkVersion) -> dict[str, str]:
    """Raises `InputError`, naming the scenario, if this version cannot answer it as written."""
    findings, problems = resolve(scenario, version)
    try:
        if problems:
            raise InputError(*problems)
        to_stored(version, findings)
    except InputError as error:
        place = _("Edit the scenario “%(title)s”:") % {"title": scenario.title}
        raise InputError(*(f"{place} {problem}" for problem in error.problems)) from None
    return findings


def _is_named(node: Node, stored: Mapping[str, Any]) -> bool:
    at_index = node.states[stored["index"] :][:1]
    return (node.name, *at_index) == (stored["variable"], stored["state"])
