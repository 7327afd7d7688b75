"""The group in which each person answered a final round, and what is compared between groups."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from elicitation.models import Round
from elicitation.rounds.queries.responses import counted, hidden_keys


@dataclass(frozen=True)
class Measure:
    """A number from each person who answered an item. The team's pages never receive one."""

    key: str
    label: str
    figure: str  # What a group's figure is, such as "Median score".
    values: Mapping[UUID, float]
    is_mean: bool = False  # Otherwise a group's figure is its median.


def groups_in(round_: Round) -> dict[UUID, str]:
    """By pseudonym. Anyone who is missing belongs to the remainder: use `.get(person, NO_GROUP)`.

    Each figure must still pass `split_by_group`, because not everyone answers every item.
    """
    return {UUID(person): group for person, group in round_.group_of.items()}


def answers_by_key(round_: Round) -> dict[str, dict[UUID, Any]]:
    """Each item's answers by pseudonym. A vote whose counts are hidden has none."""
    hidden = hidden_keys(round_)
    answers: dict[str, dict[UUID, Any]] = defaultdict(dict)
    for response in counted(round_):
        if response.is_answered and response.key not in hidden:
            answers[response.key][response.person] = response.value
    return answers
