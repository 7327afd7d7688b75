"""After a network is imported: confirming its roles, and reusing its structure."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.actions.versions import store_network
from bnbuild.maths.network import Network, Node
from bnbuild.maths.roles import suggested_categories
from bnbuild.models import NetworkVersion, current_network
from elicitation.errors import InputError
from elicitation.models import User
from structure.handover import (
    choose_grids,
    chosen_structure,
    confirm_structure,
    propose_links,
    record_choice,
)
from structure.maths.drawing.arranged import spaced
from structure.maths.graph import Link
from variables.files.definitions import StartingVariable
from variables.handover import add_variables, confirm_variables, use_own_categories
from variables.maths.definitions import ROLES, TARGETS, Category, Definition, Kind, category_for
from variables.maths.grounds import Grounds
from variables.maths.states import improving_state


@transaction.atomic
def adopt_structure(*, version: NetworkVersion, nodes: Sequence[Node], by: User) -> list[str]:
    """Confirms stages 1 and 2. Returns the variables that stage 2 does not hand on."""
    study, links = version.study, _adopt_variables(version, nodes, by)
    record_choice(study=study, keep=links, drop=(), reason=_reason(version), by=by)
    confirm_structure(study=study, by=by)
    chosen = chosen_structure(study)
    return [name for name in version.network.names if not chosen or name not in chosen.rows]


@transaction.atomic
def propose_structure(*, version: NetworkVersion, nodes: Sequence[Node], by: User) -> None:
    """Confirms stage 1, and makes the network's links all that stage 2 asks."""
    links = _adopt_variables(version, nodes, by)
    choose_grids(study=version.study, grids=(), by=by)
    propose_links(study=version.study, links=dict.fromkeys(links, Grounds()), by=by)


def _reason(version: NetworkVersion) -> str:
    return _("Taken from version %(number)s of the network.") % {"number": version.number}


def _adopt_variables(version: NetworkVersion, nodes: Sequence[Node], by: User) -> list[Link]:
    """Confirms stage 1, and returns the links between its variables."""
    study, links = version.study, [Link(*link) for link in version.network.links]
    study.lock()
    if study.variables.exists():
        raise InputError(_("This study has variables already. Import the network into a new one."))
    if not links:
        raise InputError(_("This network has no links, so it has no structure to use."))
    if named := [node.name for node in map(_with_outcome, nodes) if node.is_usual_care]:
        study.usual_care = named[0]
        study.save(update_fields=["usual_care"])
    rows = add_variables(
        study=study,
        variables=[StartingVariable(d, d.category) for d in map(_definition, nodes)],
        by=by,
    )
    positions = spaced(version.network.positions)
    for row in rows:
        row.position = [round(each) for each in positions.get(row.name, ())]
    study.variables.bulk_update(rows, ["position"])
    use_own_categories(study=study, reason=_reason(version), by=by)
    confirm_variables(study=study, by=by)
    return links


def _definition(node: Node) -> Definition:
    return Definition(
        name=node.name,
        category=Category(node.category),
        kind=Kind.BINARY if len(node.states) == 2 else Kind.LABELLED,
        states=node.states,
        normal=node.normal,
        serious=node.serious,
        counted=_with_outcome(node).improves,
    )


def suggested_nodes(version: NetworkVersion) -> list[Node]:
    """A variable with no role takes what it had in the version before, or else a suggestion."""
    roles = {ROLES[each.role] for each in version.study.category_list}
    categories = suggested_categories(version.network, roles)
    before = version.parent.network.nodes if version.parent else ()
    known = {(node.name, node.states): node for node in before if node.category}

    def suggested(node: Node) -> Node:
        if node.category:
            return node
        if old := known.get((node.name, node.states)):
            return replace(node, category=old.category, normal=old.normal, serious=old.serious)
        return replace(node, category=categories[node.name].value)

    return [suggested(node) for node in version.network.nodes]


@transaction.atomic
def confirm_roles(*, version: NetworkVersion, nodes: Sequence[Node], by: User) -> NetworkVersion:
    """Versions never change, so a change makes a new one with the same tables."""
    version.study.lock()
    current = current_network(version.study) or version
    network = Network(tuple(map(_with_outcome, nodes)))
    if current.network.to_json() == network.to_json():
        return current
    if current != version:
        raise InputError(_("The network has a newer version. Set the roles there."))
    if version.elicited.origin == NetworkVersion.Origin.BUILT:
        raise InputError(_("A built network takes its roles from the study's variables."))
    problems = [
        _(
            "“%(name)s” cannot be a treatment: it needs two states that say whether a case "
            "improves, such as “no” and “yes”."
        )
        % {"name": node.name}
        for node in network.nodes
        if node.category == Category.TREATMENT and node.improves is None
    ]
    if not any(node.category in TARGETS for node in nodes):
        name = category_for(version.study.category_list, Category.JUDGEMENT).name
        problems.append(_("Give at least one variable the role “%(name)s”.") % {"name": name})
    if problems:
        raise InputError(*problems)
    return store_network(
        study=version.study,
        network=network,
        origin=NetworkVersion.Origin(version.origin),
        by=by,
        parent=version,
        uncertainty=version.uncertainty,
        source=f"version {version.number}, by confirming its roles and normal states",
    )


def _with_outcome(node: Node) -> Node:
    """What a treatment's file said stands."""
    if node.category != Category.TREATMENT:
        return replace(node, improves=None, is_usual_care=False)
    if node.improves is None:
        return replace(node, improves=improving_state(node.states))
    return node
