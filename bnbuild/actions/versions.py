"""Making the study's next network version, from the panel's answers or a given network."""

import hashlib
import json
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction

from bnbuild.maths.build import Build, PublishedFigure
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network, Node
from bnbuild.maths.pgmpy_model import to_pgmpy
from bnbuild.maths.uncertainty import Uncertainty
from bnbuild.models import NetworkVersion, current_network
from bnbuild.queries.fitting import build_from
from bnbuild.queries.inputs import Inputs, inputs_of, is_built_from
from bnbuild.stored import fits_to_json
from elicitation.audit import record
from elicitation.jobs import Progress, enqueue
from elicitation.models import Job, Study, User
from probabilities.handover import answers_for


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
    inputs: Inputs | None = None,
) -> NetworkVersion:
    """One that was not built from answers. `parent` defaults to the one that it replaces.

    `inputs` are those that it is up to date with, if a build would keep its changes.
    """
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
        inputs_hash=inputs.hash if inputs else _digest(data),
        round_ids=list(inputs.rounds) if inputs else [],
        sources=inputs.sources.as_json() if inputs else {},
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


@transaction.atomic
def request_build(*, study: Study, by: User) -> Job:
    study.lock()
    inputs_of(study)  # Refuses if there is nothing to build from.
    record(study, by, "Asked for the network to be built")
    return enqueue(study, "build_study_network", study_id=study.pk)


def build_version(study: Study, progress: Progress) -> NetworkVersion:
    """The fitting holds no lock. If nothing has changed, the newest version is the answer."""
    inputs = inputs_of(study)
    newest = current_network(study)
    if newest and is_built_from(newest, inputs):
        return newest
    answers = answers_for(study, inputs.chosen)
    build = build_from(inputs, answers, lambda done, total: progress(done, total + 1))
    builds = [(inputs, build)]
    if build.bias and inputs.settings.correct_bias:
        uncorrected = replace(inputs, settings=replace(inputs.settings, correct_bias=False))
        builds.insert(0, (uncorrected, build_from(uncorrected, answers)))
    for _, each in builds:  # The last step of the progress.
        to_pgmpy(each.network)
    return _store(study, builds)


def _earlier_nodes(version: NetworkVersion | None, inputs: Inputs) -> dict[str, Node]:
    """By today's names. A key finds a renamed variable, and a name finds an imported one."""
    if version is None:
        return {}
    by_name = {node.name: node for node in version.network.nodes}
    by_key = {version.variable_keys.get(name): node for name, node in by_name.items()}
    return by_name | {n: by_key[key] for n, key in inputs.variable_keys.items() if key in by_key}


@transaction.atomic
def _store(study: Study, builds: list[tuple[Inputs, Build]]) -> NetworkVersion:
    """A version for each, in turn. The last is the one that was asked for."""
    study.lock()
    newest, (asked_for, _) = current_network(study), builds[-1]
    # Another worker may have finished the same build, or one from later inputs, meanwhile.
    if newest and any(is_built_from(newest, each) for each in (asked_for, inputs_of(study))):
        return newest
    return [_version_for(study, inputs, build) for inputs, build in builds][-1]


def _amendments(inputs: Inputs, build: Build) -> list[dict[str, Any]]:
    """A figure also keeps its numbers, and what the network implied without figures and with."""
    records, compared = inputs.amendments_in_words, {c.figure: c for c in build.comparisons}
    for entry, figure in zip(records, inputs.amendments.values(), strict=True):
        if isinstance(figure, PublishedFigure):
            entry["proportions"], entry["n"] = list(figure.proportions), figure.n
            entry["same_population"] = figure.same_population
            if comparison := compared.get(figure):
                entry["before"] = [state.probability for state in comparison.before]
                entry["after"] = [state.probability for state in comparison.after]
                entry["conflict"] = bool(comparison.conflict)
    return records


def _version_for(study: Study, inputs: Inputs, build: Build) -> NetworkVersion:
    newest = current_network(study)
    if newest and is_built_from(newest, inputs):
        return newest
    return add_version(
        study,
        NetworkVersion.Origin.BUILT,
        by=None,
        parent=newest,
        data=build.network.annotated_like(_earlier_nodes(newest, inputs)).to_json(),
        variable_keys=inputs.variable_keys,
        fits=fits_to_json(build.fits),
        uncertainty=build.uncertainty | inputs.sources.uncertainty,
        sources=inputs.sources.as_json(),
        inputs_hash=inputs.hash,
        settings=asdict(inputs.settings),
        round_ids=list(inputs.rounds),
        amendments=_amendments(inputs, build),
        unaided_tables=build.unaided and {n.name: n.table.tolist() for n in build.unaided.nodes},
        bias=asdict(build.bias) if build.bias else None,
        noise=build.noise,
    )
