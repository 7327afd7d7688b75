"""Planning in waves, so that replaying the planner on an export cannot put people in order.

People are in groups of three or more, whose members have always been treated alike. The planner
reads the same length from the start of each member's list, and rewrites each from the same place.
A group may split as its members draw apart, and groups never merge. So a replay can show a
person's group, and nothing of who was first within it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from elicitation.maths.groups import NO_GROUP, SMALLEST_GROUP

LONGEST_RUN = 8  # Questions in a row about one variable, which a page shows together.
MOST_WAVES = 5  # Each waits for a fifth of the round's answers. Some lag, so about four run.


@dataclass(frozen=True)
class Member:
    """How far someone is down their list, in questions."""

    id: str
    done: int  # Answered or skipped.
    reached: int  # Shown to them.
    read: int = 0  # Known to the planner.
    group: int | None = None  # None until they are first planned for.
    has_lapsed: bool = False  # They stopped part-way, so may never be in an export.
    panel_group: str = NO_GROUP  # Such as "GPs".


@dataclass(frozen=True)
class WaveCut:
    """The planner reads a list's first `read` questions, and replaces all after `kept`."""

    group: int
    read: int
    kept: int


def next_cuts(members: Sequence[Member], budget: int) -> dict[str, WaveCut]:
    """Nothing more is read until there is enough for a wave."""
    groups = [part for group in _groups(members) for part in _split(group, budget)]
    gain = sum(max(_done(group) - member.read, 0) for group in groups for member in _present(group))
    is_wave = gain * MOST_WAVES >= budget * len(_present(members))
    is_first = all(member.group is None for member in members)
    cuts = {}
    for number, group in enumerate(groups):
        # The exact place would be the end of a variable on the list of whoever is ahead.
        beyond = math.ceil(_reached(group) / LONGEST_RUN) * LONGEST_RUN
        for member in group:
            read = max(member.read, min(_done(group), member.done) if is_wave else 0)
            is_late = member.group is None and not is_first
            kept = member.reached if is_late else max(member.reached, beyond)
            cuts[member.id] = WaveCut(number, read, kept)
    return cuts


def _groups(members: Sequence[Member]) -> list[list[Member]]:
    """Newcomers join whichever is least far on."""
    found = defaultdict(list)
    for member in members:
        found[member.group].append(member)
    newcomers = found.pop(None, [])
    groups = sorted(found.values(), key=_reached) or [[]]
    groups[0] += newcomers
    return [group for group in groups if group]


def _split(group: list[Member], budget: int) -> Iterator[list[Member]]:
    """Where that frees at least a list's worth. Those who are level stay together."""
    ranked = sorted(_present(group), key=_progress)
    places = [
        i
        for i in range(SMALLEST_GROUP, len(ranked) - SMALLEST_GROUP + 1)
        if _progress(ranked[i - 1]) != _progress(ranked[i])
        and _hides_everyone(ranked[:i])
        and _hides_everyone(ranked[i:])
    ]
    stuck, place = min(
        ((_stuck(ranked[:i]) + _stuck(ranked[i:]), i) for i in places), default=(0, 0)
    )
    if not place or _stuck(ranked) - stuck < budget:
        yield group
        return
    ahead = ranked[place:]
    yield from _split([member for member in group if member not in ahead], budget)
    yield from _split(ahead, budget)


def _hides_everyone(group: Sequence[Member]) -> bool:
    """A replay may show someone's panel group too, so the only GP in a wave would be known."""
    return min(Counter(member.panel_group for member in group).values()) >= SMALLEST_GROUP


def _stuck(group: Sequence[Member]) -> int:
    """The questions that can be neither read nor replaced."""
    return len(group) * (_reached(group) - _done(group))


def _progress(member: Member) -> tuple[int, int]:
    return member.done, member.reached


def _present(group: Sequence[Member]) -> list[Member]:
    return [member for member in group if not member.has_lapsed]


def _done(group: Sequence[Member]) -> int:
    return min((member.done for member in _present(group)), default=0)


def _reached(group: Sequence[Member]) -> int:
    return max((member.reached for member in _present(group)), default=0)
