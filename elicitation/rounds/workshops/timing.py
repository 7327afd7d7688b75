"""How long topics take, and which of them fit. The allowances are Delphinet's own."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from elicitation.models import AgendaItem

USUAL_MINUTES = 90
MINUTES_TO_OPEN = 10
MINUTES_A_TOPIC = 3
MINUTES_A_RELATED_TOPIC = 1  # It shares another topic's discussion and vote.
MINUTES_TO_CLOSE = 10
MOST_TOGETHER = 4  # As many as a projector can show to the back of a room.


def discussions(topics: Iterable[AgendaItem]) -> list[list[AgendaItem]]:
    """Related topics share a discussion and a vote, at the place of the first of them."""
    found: list[list[AgendaItem]] = []
    latest: dict[tuple[str, str], list[AgendaItem]] = {}
    for topic in topics:
        kind = topic.group or topic.key, topic.aside
        if kind not in latest or len(latest[kind]) == MOST_TOGETHER:
            latest[kind] = []
            found.append(latest[kind])
        latest[kind].append(topic)
    return found


def minutes_of_talk(topics: Iterable[AgendaItem]) -> int:
    return sum(
        MINUTES_A_TOPIC + (len(together) - 1) * MINUTES_A_RELATED_TOPIC
        for together in discussions(topics)
    )


def fitting(topics: Collection[AgendaItem], minutes: float, moved: Mapping[str, bool]) -> set[str]:
    """The keys of those that fit, taking the highest stakes first.

    `moved` is True for a topic that the facilitator moved in, which comes before all others, and
    False for one moved out.
    """
    keys: set[str] = set()
    taken = Counter[tuple[str, bool]]()
    for topic in sorted(topics, key=lambda each: (not moved.get(each.key), -each.stakes)):
        kind = topic.group or topic.key, topic.aside == AgendaItem.Aside.PARKED
        cost = MINUTES_A_RELATED_TOPIC if taken[kind] % MOST_TOGETHER else MINUTES_A_TOPIC
        if moved.get(topic.key, True) and cost <= minutes:
            keys.add(topic.key)
            taken[kind] += 1
            minutes -= cost
    return keys
