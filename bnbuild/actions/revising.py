"""Storing what patients changed in the network, so that the next build keeps it."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from django.db import transaction

from bnbuild.actions.sources import set_source
from bnbuild.actions.versions import store_network
from bnbuild.maths.kept import Placed
from bnbuild.maths.network import Network
from bnbuild.maths.uncertainty import Uncertainty
from bnbuild.models import NetworkVersion, TableSource
from bnbuild.queries.inputs import Inputs, inputs_of, why_version_stale
from bnbuild.queries.sources import (
    differs,
    node_for,
    patients_behind,
    revised_in_words,
    state_order,
)
from elicitation.errors import InputError
from elicitation.models import User
from structure.handover import (
    chosen_structure,
    confirm_structure,
    record_choice,
    why_structure_stale,
)
from structure.maths.graph import Link


@transaction.atomic
def store_revision(
    *,
    parent: NetworkVersion,
    network: Network,
    changed: Uncertainty,
    learnt: Collection[str],
    fingerprint: str,
    dataset: str,
    change: str,
    by: User,
) -> NetworkVersion:
    """`parent` is the current version. Each changed table becomes its variable's source, and each
    changed link a decision on the structure."""
    study = parent.study
    study.lock()
    settings: dict[str, Any] = {"patients": fingerprint, "learnt": list(learnt), "change": change}
    uncertainty, inputs = parent.uncertainty | changed, None
    if chosen := chosen_structure(study):
        is_current = not why_version_stale(parent)
        names = {n.name: name for name, row in chosen.rows.items() if (n := node_for(parent, row))}
        words = revised_in_words(study, parent.number + 1, change)
        for node in network.nodes:
            axes = [names.get(each, "") for each in (*node.parents, node.name)]
            if all(axes) and differs(node, parent.network[node.name]):
                seen = patients_behind(parent, node.name)
                seen[fingerprint] = seen.get(fingerprint, False) or node.name in learnt
                orders = [
                    state_order(parent, network[each], chosen.rows[names[each]])
                    for each in (*node.parents, node.name)
                ]
                placed = Placed(node.table, uncertainty.get(node.name, {}))
                set_source(
                    study,
                    chosen,
                    axes[-1],
                    TableSource.Kind.PATIENTS,
                    placed.rearranged(range(len(node.parents)), orders),
                    words,
                    parents=axes[:-1],
                    patients=seen,
                )
        _decide_links(parent, network, names, f"From “{dataset}”, by {change}.", by)
        inputs = _inputs(parent) if is_current else None
    return store_network(
        study=study,
        network=network,
        origin=NetworkVersion.Origin.UPDATED,
        by=by,
        parent=parent,
        uncertainty=uncertainty,
        source=f"“{dataset}”, by {change}",
        settings=settings,
        inputs=inputs,
    )


def _decide_links(
    parent: NetworkVersion, network: Network, names: dict[str, str], reason: str, by: User
) -> None:
    """Where the structure cannot take the change, the next build names the table that needs it."""
    before, after = (
        {
            Link(names[cause], names[effect])
            for cause, effect in links
            if {cause, effect} <= {*names}
        }
        for links in (parent.network.links, network.links)
    )
    if before == after:
        return
    study = parent.study
    has_other_changes = why_structure_stale(study)
    with suppress(InputError), transaction.atomic():
        record_choice(study=study, keep=after - before, drop=before - after, reason=reason, by=by)
        if not has_other_changes:
            confirm_structure(study=study, by=by)


def _inputs(parent: NetworkVersion) -> Inputs | None:
    if parent.elicited.origin == NetworkVersion.Origin.BUILT:
        with suppress(InputError):
            return inputs_of(parent.study)
    return None
