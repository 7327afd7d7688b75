"""New versions of the network that patients lead to."""

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, store_revision
from bnbuild.maths.network import Network
from bnbuild.maths.uncertainty import Uncertainty, from_counts
from elicitation.errors import InputError
from elicitation.models import User
from validation.maths.evidence.counts import PatientCounts
from validation.maths.evidence.updating import prior_counts, with_link, without_link
from validation.models import Analysis
from validation.patients.actions import require_network


def revisions(analysis: Analysis, network: Network) -> list[tuple[bool, str, str]]:
    """Those still open in `network`: whether the link is added, its cause and its effect."""
    weakest = sorted(analysis.result["links"], key=lambda test: test["log10_bayes_factor"] or 0)
    offered = [(True, test["cause"], test["effect"]) for test in analysis.result["proposed"]]
    offered += [(False, test["cause"], test["effect"]) for test in weakest]
    return [revision for revision in offered if revision[0] != (revision[1:] in network.links)]


@transaction.atomic
def accept_revision(
    *, analysis: Analysis, add: bool, cause: str, effect: str, reason: str, by: User
) -> NetworkVersion:
    analysis.study.lock()
    current = require_network(analysis.study)
    if analysis.version not in current.lineage:
        raise InputError(_("The network has been replaced since. Test its links again."))
    if (add, cause, effect) not in revisions(analysis, current.network):
        raise InputError(_("That revision has been made already."))
    network = (with_link if add else without_link)(current.network, cause, effect)
    node = network[effect]
    counts = prior_counts(node.table)
    if add:
        tally = PatientCounts(network, analysis.dataset.cases(network).findings)
        counts += tally([*node.parents, effect]) * (node.table > 0)
        network = network.with_tables({effect: counts / counts.sum(axis=-1, keepdims=True)})
    what = f"{'adding' if add else 'dropping'} {cause} → {effect} ({reason})"
    return _store(
        analysis,
        current,
        network,
        from_counts(network, {effect: counts}),
        [effect] if add else [],
        what,
        by,
    )


@transaction.atomic
def accept_update(*, analysis: Analysis, by: User) -> NetworkVersion:
    analysis.study.lock()
    if require_network(analysis.study) != analysis.version:
        raise InputError(_("The network has a newer version than the one that was updated here."))
    result = analysis.result
    tables = {name: np.array(table) for name, table in result["tables"].items()}
    network = analysis.version.network.with_tables(tables)
    uncertainty = from_counts(network, result["patients"])
    return _store(
        analysis, analysis.version, network, uncertainty, list(tables), "updating its tables", by
    )


def _store(
    analysis: Analysis,
    parent: NetworkVersion,
    network: Network,
    changed: Uncertainty,
    learnt: list[str],
    what: str,
    by: User,
) -> NetworkVersion:
    return store_revision(
        parent=parent,
        network=network,
        changed=changed,
        learnt=learnt,
        fingerprint=analysis.dataset.fingerprint,
        dataset=analysis.dataset.name,
        change=what,
        by=by,
    )
