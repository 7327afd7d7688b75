"""A study's decision rule, saved and carried between versions of its network."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from bnbuild.handover import NetworkVersion
from bnbuild.maths.network import Network, Node
from bnbuild.maths.prevalence import with_prevalence
from elicitation.audit import record
from elicitation.models import User
from validation.maths.decision import DecisionPolicy
from validation.maths.saved_rule import SavedRule, policy_from
from validation.models import DecisionRule


def rule_for(version: NetworkVersion) -> DecisionPolicy:
    """In this version's words."""
    saved = DecisionRule.objects.filter(study_id=version.study_id).first() or DecisionRule()
    return policy_from(
        SavedRule(saved.variables, saved.actions, saved.cutoffs),
        version.network,
        version.variable_keys,
        lambda: version.study.networks.earliest("number").network.has_roles,
    )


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
        "thresholds": {flag.place: flag.threshold for flag in rule.flags},
        "prevalences": rule.prevalences,
    }


def _stored(node: Node, rule: DecisionPolicy) -> dict[str, Any]:
    actions = {flag.state: flag.action for flag in rule.flags if flag.variable == node.name}
    flag_actions = [actions.get(state, "") for state in node.states]
    return {"name": node.name, "serious": node.serious, "flag_actions": flag_actions} | {
        kind: [numbers.get((node.name, state)) for state in node.states]
        for kind, numbers in numbers_of(rule).items()
    }
