"""The decision rule that an exported study folder holds in study.json."""

from typing import Annotated

import msgspec

from bnbuild.maths.network import Network
from elicitation.errors import InputError, quoted
from elicitation.files.folder import StudyFolder
from elicitation.files.notes import note
from validation.maths.decision import DecisionPolicy, default_flags
from validation.maths.saved_rule import SavedRule, policy_from

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Settings(msgspec.Struct, omit_defaults=True):
    name: str
    values: list[float | None]
    thresholds: list[_Share | None]
    prevalences: list[_Share | None]
    flag_actions: list[str] = []
    serious: bool | None = None


class _Rule(msgspec.Struct):
    variables: dict[str, _Settings]
    actions: list[str]
    cutoffs: list[float]


class _Node(msgspec.Struct):
    name: str
    states: tuple[str, ...]
    category: str


class _Network(msgspec.Struct):
    nodes: list[_Node]


class _Version(msgspec.Struct):
    data: _Network
    variable_keys: dict[str, str]


class _Export(msgspec.Struct):
    decisionrule: list[_Rule] = []
    networkversion: list[_Version] = []


def read_rule(folder: StudyFolder, network: Network) -> DecisionPolicy:
    """For the network built from the folder. With no rule, serious conditions are flagged."""
    file = folder.file("study.json")
    try:
        export = msgspec.json.decode(file[1], type=_Export) if file else _Export()
        if not (export.decisionrule and export.networkversion):
            return DecisionPolicy(flags=default_flags(network))
        rule, first = export.decisionrule[0], export.networkversion[0]
        states = {node.name: node.states for node in network.nodes}
        keys = {
            node.name: version.variable_keys.get(node.name, "")
            for version in export.networkversion
            for node in version.data.nodes
            if states.get(node.name) == node.states
        }
        saved = SavedRule(msgspec.to_builtins(rule.variables), rule.actions, rule.cutoffs)
        policy = policy_from(
            saved, network, keys, lambda: all(node.category for node in first.data.nodes)
        )
    except (msgspec.DecodeError, RecursionError, ValueError, InputError) as error:
        raise InputError(f"study.json: Its decision rule cannot be read: {error}") from None
    if policy.lost:
        note(
            f"study.json: The decision rule's settings for {quoted(policy.lost)} are left out, "
            "because the folder has no variable with that name and the same states."
        )
    return policy
