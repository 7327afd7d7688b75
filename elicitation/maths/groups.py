"""Which of a panel's groups may be told apart without pointing at a person."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from elicitation.errors import InputError
from elicitation.maths.names import name_key

NO_GROUP = ""
SMALLEST_GROUP = 3  # A figure from fewer people would give each of them away.
FEWEST_EXPORTED = 5
MOST_GROUPS = 12
LONGEST_NAME = 60

T = TypeVar("T")


def group_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, letter width or a final full stop."""
    return name_key(unicodedata.normalize("NFKC", name)).rstrip(".")


def group_names(typed: Iterable[str]) -> list[str]:
    """Tidied, and without blanks. Of two spellings of one name, the first is kept."""
    names: dict[str, str] = {}
    for name in filter(group_key, (" ".join(each.split()) for each in typed)):
        if len(name) > LONGEST_NAME:
            raise InputError(f"The group “{name}” has a name of over {LONGEST_NAME} characters.")
        names.setdefault(group_key(name), name)
    if len(names) > MOST_GROUPS:
        raise InputError(f"There are {len(names)} groups. A study may have {MOST_GROUPS} at most.")
    return list(names.values())


def shown_groups(groups: Iterable[str]) -> list[str]:
    """Given the group of each person who answered, the groups whose figures may be shown.

    Every group shown, and the remainder, has 3 answers or none. The remainder could be found by
    subtraction, so the smallest groups join it until it is large enough.
    """
    counts = Counter(groups)
    remainder = counts.pop(NO_GROUP, 0)
    shown = sorted(counts, key=lambda name: (-counts[name], name))
    while shown and (counts[shown[-1]] < SMALLEST_GROUP or 0 < remainder < SMALLEST_GROUP):
        remainder += counts[shown.pop()]
    return sorted(shown)


def split_by_group(answers: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    """From each person's (group, answer) to one item, the answers of each group that is shown."""
    answers = list(answers)
    shown = shown_groups(group for group, _answer in answers)
    return {name: [answer for group, answer in answers if group == name] for name in shown}


def only_shown(group_of: Mapping[T, str]) -> dict[T, str]:
    """Without the people whose group is not shown."""
    shown = shown_groups(group_of.values())
    return {person: group for person, group in group_of.items() if group in shown}


def may_export(groups: Iterable[str], named: Sequence[str]) -> bool:
    """Whether a round's export may give each person's group: 5 of each must have answered."""
    counts = Counter(groups)
    # Those in no group may include a group that was too small to show.
    needed = {*counts, *named} if NO_GROUP in counts else set(counts)
    return bool(named and counts) and all(counts[name] >= FEWEST_EXPORTED for name in needed)


class _Score(Protocol):
    @property
    def round(self) -> int: ...
    @property
    def panellist(self) -> str: ...
    @property
    def score(self) -> object: ...  # None is no answer.


S = TypeVar("S", bound=_Score)


@dataclass(frozen=True)
class Group:
    """One group, among the people that a study folder's tables name."""

    name: str
    group_of: Mapping[str, str]

    def has(self, panellist: str) -> bool:
        return self.group_of.get(panellist) == self.name

    def is_shown(self, answered: Iterable[str]) -> bool:
        return self.name in shown_groups(self.group_of.get(who, NO_GROUP) for who in answered)

    def scores_among(self, scores: Iterable[S], item: Callable[[S], Hashable]) -> list[S]:
        """Its own, on the items of each round where it may be shown."""
        by_item = defaultdict(list)
        for each in scores:
            by_item[each.round, item(each)].append(each)
        return [
            each
            for given in by_item.values()
            if self.is_shown(each.panellist for each in given if each.score is not None)
            for each in given
            if self.has(each.panellist)
        ]
