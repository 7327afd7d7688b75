"""Whether a network, and what was found with it, is out of date. See `StudyPart.why_stale`."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from bnbuild.handover import current_network
from bnbuild.models import NetworkVersion
from bnbuild.queries.inputs import inputs_of, is_built_from
from elicitation.errors import InputError
from structure.handover import why_structure_stale


def why_version_stale(version: NetworkVersion) -> str:
    """An earlier version that differs from the current one only in its words is as good as it."""
    current = current_network(version.study) or version
    if current.elicited.is_corrected and current.elicited.parent_id == version.pk:
        text = _("Version %(current)s is this network with the panel's bias taken out.")
        return text % {"current": current.elicited.number}
    if current != version and _contents(current) != _contents(version):
        text = _("Version %(current)s of the network has replaced version %(number)s.")
        return text % {"current": current.number, "number": version.number}
    built = current.elicited
    if built.origin != NetworkVersion.Origin.BUILT:
        return ""
    if why := why_structure_stale(version.study):
        return why
    try:
        inputs = inputs_of(version.study)
    except InputError as error:
        return str(error)
    if is_built_from(built, inputs):
        return ""
    return _(
        "The variables, links, answers or amendments have changed since the network was built."
    )


def _contents(version: NetworkVersion) -> dict[str, Any]:
    """By key, as names can be reworded. Causes are in order of name, so they are sorted afresh."""
    keys = {name: version.variable_keys.get(name, name) for name in version.network.names}
    contents = {}
    for node in version.network.nodes:
        causes = [keys[name] for name in node.parents]
        table = node.table.transpose(*np.argsort(causes), len(causes)).round(9).tolist()
        contents[keys[node.name]] = sorted(causes), table, node.category, node.normal, node.serious
    return contents
