"""Storing a network as the study's next version."""

import hashlib
import json
from typing import Any

from django.db import transaction

from bnbuild.handover import current_network
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network, Node
from bnbuild.maths.uncertainty import Uncertainty
from bnbuild.models import NetworkVersion
from elicitation.audit import record
from elicitation.models import Study, User


@transaction.atomic
def store_network(
    *,
    study: Study,
    network: Network,
    origin: NetworkVersion.Origin,
    by: User,
    parent: NetworkVersion | None = None,
    uncertainty: Uncertainty | None = None,
    source: str = "",
    settings: dict[str, Any] | None = None,
) -> NetworkVersion:
    """One that was not built from answers. `parent` defaults to the one that it replaces."""
    query(Engine(network), {})  # Refuses a network too dense to compute.
    study.lock()
    parent, data = parent or current_network(study), network.to_json()
    return add_version(
        study,
        origin,
        by,
        source,
        parent=parent,
        data=data,
        variable_keys={node.name: _key(node, parent) for node in network.nodes},
        uncertainty=uncertainty or {},
        settings=settings or {},
        inputs_hash=_digest(data),
    )


def add_version(
    study: Study, origin: NetworkVersion.Origin, by: User | None, source: str = "", **fields: Any
) -> NetworkVersion:
    """Numbers it, and records it in the history. The caller holds the study's lock."""
    newest = current_network(study)
    version = study.networks.create(
        number=newest.number + 1 if newest else 1, origin=origin, **fields
    )
    where = f" from {source}" if source else ""
    record(study, by, f"{origin.capitalize()} version {version.number} of the network{where}")
    return version


def _key(node: Node, parent: NetworkVersion | None) -> str:
    """A variable with the same name and states keeps its key, and so its scenarios and flags."""
    is_known = parent and node.name in parent.variable_keys
    if parent and is_known and parent.network[node.name].states == node.states:
        return parent.variable_keys[node.name]
    return _digest([node.name, node.states])[:32]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
