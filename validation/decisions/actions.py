"""A study's decision rule, saved and carried between versions of its network."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from bnbuild.handover import NetworkVersion
from bnbuild.maths.network import Network, Node
from bnbuild.maths.prevalence import with_prevalence
from elicitation.audit import record
from elicitation.models import User
from validation.maths.decision import DecisionPolicy, Flag, Score, default_flags
from validation.models import DecisionRule


def rule_for(version: NetworkVersion) -> DecisionPolicy:
    """In this version's words. A serious condition with nothing saved gets the default flag."""
    saved = DecisionRule.objects.filter(study_id=version.study_id).first() or DecisionRule()
    nodes = {version.variable_keys[node.name]: node for node in version.network.nodes}
    kept = {nodes[key]: stored for key, stored in saved.variables.items() if key in nodes}

    def numbers(kind: str) -> dict[tuple[str, str], float]:
        return {
            (node.name, state): number
            for node, stored in kept.items()
            for state, number in zip(node.states, stored[kind], strict=True)
            if number is not None
        }

    score = None
    if values := numbers("values"):
        by_state = {state: value for (_, state), value in values.items()}
        score = Score(next(iter(values))[0], by_state, tuple(saved.actions), tuple(saved.cutoffs))
    actions = {
        (node.name, state): action
        for node, stored in kept.items()
        for state, action in zip(node.states, stored.get("flag_actions", ()), strict=False)
    }
    flags = [
        Flag(*place, threshold, actions.get(place, ""))
        for place, threshold in numbers("thresholds").items()
    ]
    settled = {
        n.name for n, stored in kept.items() if n.serious and _settles_flags(stored, version)
    }
    flags += [flag for flag in default_flags(version.network) if flag.variable not in settled]
    lost = tuple(stored["name"] for key, stored in saved.variables.items() if key not in nodes)
    return DecisionPolicy(score, tuple(flags), numbers("prevalences"), lost)


def local_network(version: NetworkVersion) -> Network:
    """The network that the study applies to patients: this one, at its local prevalences."""
    return with_prevalence(version.network, rule_for(version).prevalences)


@transaction.atomic
def save_rule(*, version: NetworkVersion, rule: DecisionPolicy, by: User) -> None:
    version.study.lock()
    with_prevalence(version.network, rule.prevalences)  # Refuses those that cannot be reached.
    # A serious condition is stored even with no flag, or its default would come back.
    named = {*rule.variables, *(name for name, _ in rule.prevalences)}
    nodes = [node for node in version.network.nodes if node.name in named or node.serious]
    settings = {
        "variables": {version.variable_keys[node.name]: _stored(node, rule) for node in nodes},
        "actions": list(rule.score.actions) if rule.score else [],
        "cutoffs": list(rule.score.cutoffs) if rule.score else [],
    }
    DecisionRule.objects.update_or_create(study=version.study, defaults=settings)
    record(version.study, by, "Changed the decision score, flags or local prevalences")


def numbers_of(rule: DecisionPolicy) -> dict[str, Mapping[tuple[str, str], float]]:
    """Each kind of number in a rule, by variable and state."""
    score = rule.score
    return {
        "values": {(score.variable, s): v for s, v in score.values.items()} if score else {},
        "thresholds": {(flag.variable, flag.state): flag.threshold for flag in rule.flags},
        "prevalences": rule.prevalences,
    }


def _settles_flags(stored: Mapping[str, Any], version: NetworkVersion) -> bool:
    """Empty thresholds mean "no flag" only if the condition was serious when they were saved."""
    if any(threshold is not None for threshold in stored["thresholds"]):
        return True
    if "serious" in stored:
        return bool(stored["serious"])
    # Older settings do not say, but nothing could be serious in a network with no roles.
    return version.study.networks.earliest("number").network.has_roles


def _stored(node: Node, rule: DecisionPolicy) -> dict[str, Any]:
    actions = {flag.state: flag.action for flag in rule.flags if flag.variable == node.name}
    flag_actions = [actions.get(state, "") for state in node.states]
    return {"name": node.name, "serious": node.serious, "flag_actions": flag_actions} | {
        kind: [numbers.get((node.name, state)) for state in node.states]
        for kind, numbers in numbers_of(rule).items()
    }
