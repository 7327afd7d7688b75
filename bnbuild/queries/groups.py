"""What a version's answers show of the panel's groups."""

from collections.abc import Iterator
from typing import Any

from bnbuild.files import group_sections
from bnbuild.maths.group_differences import Comparison
from bnbuild.maths.group_networks import GroupNetwork
from bnbuild.maths.network import Network
from bnbuild.models import NetworkVersion
from elicitation.documents.blocks import Block
from elicitation.maths.vocabulary import Vocabulary
from elicitation.stored import Stored

BY_GROUP = "networks by group"  # The outcome that keeps them. An export leaves it out.


class StoredGroupNetwork(Stored, frozen=True):
    group: str
    data: dict[str, Any]
    own: tuple[str, ...]

    def loaded(self) -> GroupNetwork:
        return GroupNetwork(self.group, Network.from_json(self.data), self.own)


class GroupsOutcome(Stored, frozen=True):
    version: int  # Its number.
    comparisons: list[Comparison]
    networks: list[StoredGroupNetwork]


def stored_groups(version: NetworkVersion) -> GroupsOutcome | None:
    if not version.study.groups:
        return None
    outcomes = version.study.outcomes.filter(stage=BY_GROUP, data__version=version.elicited.number)
    outcome = outcomes.order_by("pk").last()
    return GroupsOutcome.read(outcome.data) if outcome else None


def group_flags(version: NetworkVersion) -> list[str]:
    stored = stored_groups(version)
    return group_sections.flags(stored.comparisons, Vocabulary.of(version.study)) if stored else []


def group_blocks(version: NetworkVersion, stored: GroupsOutcome) -> Iterator[Block]:
    found, words = [each.loaded() for each in stored.networks], Vocabulary.of(version.study)
    return group_sections.section(stored.comparisons, version.elicited.network, found, words)
