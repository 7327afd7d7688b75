"""A method in sentences. A protocol states every rule, and a report only those that were used."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from enum import Enum, auto


class Used(Enum):
    """What only some studies do."""

    VARIABLES_AGAIN = auto()
    VARIABLES_WORKSHOP = auto()
    ABSTAINING = auto()
    SUGGESTIONS = auto()
    SERIOUS = auto()
    MERGES = auto()
    ZERO_FOR_THE_REST = auto()
    STANDARD_GRIDS = auto()
    OWN_GRIDS = auto()
    PROPOSED_LINKS = auto()
    LINKS_AGAIN = auto()
    CYCLES = auto()
    SHARED_OUT = auto()
    RANGES = auto()
    TREATMENTS = auto()
    PROBABILITIES_AGAIN = auto()
    SENT_BACK = auto()
    DISCUSSION = auto()
    THREE_CRITERIA = auto()
    PASS_MARK_ALONE = auto()
    RAND_SCALE = auto()
    OTHER_SCALES = auto()


@dataclass(frozen=True)
class When:
    used: Used
    text: str


Rule = str | When
PLANNED = frozenset(Used) - {Used.PASS_MARK_ALONE}


def stated(rules: Iterable[Rule], used: Container[Used]) -> list[str]:
    return [
        rule if isinstance(rule, str) else rule.text
        for rule in rules
        if isinstance(rule, str) or rule.used in used
    ]
