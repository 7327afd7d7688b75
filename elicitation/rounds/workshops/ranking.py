"""A workshop's closing ranking, as a plain form for the shared device."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Answer

OUTSIDE = "outside"
Given = tuple[str, Answer.Status, Any]  # An item's key, and the status and value of its answer.


@dataclass(frozen=True)
class RankedEntry:
    key: str  # Its item's.
    name: str
    definition: str


@dataclass(frozen=True)
class RankedList:
    key: str  # Of the item whose answer is the entries' keys, most important first.
    title: str
    entries: Sequence[RankedEntry]


def read_ranking(lists: Sequence[RankedList], picks: Mapping[str, str]) -> Iterator[Given]:
    """`picks` holds, by an entry's key, its rank or "outside"."""
    problems = []
    for listed in lists:
        ranks = {str(rank): rank for rank in range(1, len(listed.entries) + 1)}
        picked = {entry: picks.get(entry.key, "") for entry in listed.entries}
        ranked = {entry: ranks.get(pick, 0) for entry, pick in picked.items() if pick != OUTSIDE}
        uses = Counter(ranked.values())
        if unclear := [entry.name for entry, rank in ranked.items() if not rank or uses[rank] > 1]:
            problem = _("Give each of these a different place in “%(list)s”: %(names)s.")
            problems.append(problem % {"list": listed.title, "names": "; ".join(unclear)})
        for entry in listed.entries:  # A blank takes back an earlier "outside my expertise".
            status = Answer.Status.BLANK if entry in ranked else Answer.Status.OUTSIDE_EXPERTISE
            yield entry.key, status, None
        order = [entry.key for entry in sorted(ranked, key=ranked.__getitem__)]
        yield listed.key, Answer.Status.ANSWERED, order
    if problems:
        raise InputError(*problems)
