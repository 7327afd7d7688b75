"""Which of a panel's groups may be told apart without pointing at a person."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from elicitation.errors import InputError

NO_GROUP = ""
FEWEST_SHOWN = 3
FEWEST_EXPORTED = 5
MOST_GROUPS = 12
LONGEST_NAME = 60

T = TypeVar("T")


def group_names(typed: Iterable[str]) -> list[str]:
    """Tidied, and without blanks. A name that differs from an earlier one only in case is it."""
    names: dict[str, str] = {}
    for name in filter(None, (" ".join(each.split()) for each in typed)):
        if len(name) > LONGEST_NAME:
            raise InputError(f"The group “{name}” has a name of over {LONGEST_NAME} characters.")
        names.setdefault(name.casefold(), name)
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
    while shown and (counts[shown[-1]] < FEWEST_SHOWN or 0 < remainder < FEWEST_SHOWN):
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
