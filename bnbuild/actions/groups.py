"""Comparing the panel's groups on the answers that a version was built from."""

from bnbuild.maths.group_differences import compare_groups
from bnbuild.maths.group_networks import group_networks
from bnbuild.models import NetworkVersion
from bnbuild.queries.fitting import build_from
from bnbuild.queries.groups import BY_GROUP, GroupsOutcome, StoredGroupNetwork, stored_groups
from bnbuild.queries.inputs import inputs_of, is_built_from
from probabilities.handover import answers_for


def compare_version_by_group(version: NetworkVersion) -> None:
    """Running it twice is harmless."""
    study = version.study
    if not study.groups or stored_groups(version):
        return
    if not is_built_from(version, inputs := inputs_of(study)):
        return
    structure = inputs.chosen.structure
    asked = {fit["variable"] for fit in version.fits}
    answers = [a for a in answers_for(study, inputs.chosen) if a.question.variable in asked]
    found = group_networks(
        structure,
        version.network,
        answers,
        study.groups,
        lambda theirs, kept: build_from(inputs, theirs, kept=kept, tables_only=True).network,
    )
    outcome = GroupsOutcome(
        version.number,
        compare_groups(structure, answers, inputs.settings),
        [StoredGroupNetwork(each.group, each.network.to_json(), each.own) for each in found],
    )
    study.outcomes.create(stage=BY_GROUP, data=outcome.as_json())
