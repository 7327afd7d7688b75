"""The three kinds of answer in this stage, and the lists that they add up to.

A variable's answer is a category's key or `LEAVE_OUT`. A list's is its keys, most important first.
A suggestion's is `{"name", "question", "unit", "category"}`, under a key that the device makes.
"""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Item, Study
from elicitation.rounds.queries.responses import Response
from variables.maths.checks import MAX_NAME, MAX_TEXT, MAX_UNIT
from variables.stored import VariablePayload

LEAVE_OUT = "out"
MAX_SUGGESTIONS = 50  # Each person's.
SUGGESTION_LIMITS = {"name": MAX_NAME, "question": MAX_TEXT, "unit": MAX_UNIT}


def category_keys(study: Study) -> list[str]:
    return [each.key for each in study.category_list]


def order_key(category: str) -> str:
    return f"order:{category}"


def is_order(key: str) -> bool:
    return key.startswith("order:")


def is_suggestion(key: str) -> bool:
    return re.fullmatch(r"new:[0-9a-z]{1,32}", key) is not None


def is_in_play(item: Item) -> bool:
    """A workshop's closing ranking leaves out whatever the room did not agree."""
    return not VariablePayload.of(item).set_aside


def shuffled(items: Iterable[Item], person: UUID) -> list[Item]:
    """The same order on each visit, and another for each person, so that none anchors the panel."""
    return sorted(items, key=lambda item: hashlib.sha256(person.bytes + item.key.encode()).digest())


def clean_placement(item: Item, value: Any, lists: Collection[str]) -> str:
    if value not in (*lists, LEAVE_OUT):
        raise InputError(_("choose one of the lists, or leave it out."))
    if not is_in_play(item):
        raise InputError(_("the workshop did not agree on it, so it is in no list."))
    if (fixed := VariablePayload.of(item).fixed) and value != fixed:
        raise InputError(_("the panel has agreed its list, so it stays there."))
    return value


def clean_order(value: Any, asked: Sequence[str], *, with_suggestions: bool) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(key, str) for key in value):
        raise InputError(_("the answer must be a list of variables."))
    if len(set(value)) != len(value):
        raise InputError(_("a variable is in the list twice."))
    others = set(value).difference(asked)
    if len(others) > MAX_SUGGESTIONS * with_suggestions or not all(map(is_suggestion, others)):
        raise InputError(_("the list holds a variable that this round does not ask about."))
    return value


def clean_suggestion(value: Any, lists: Collection[str]) -> dict[str, str]:
    if not isinstance(value, dict) or value.get("category") not in tuple(lists):
        raise InputError(_("choose one of the lists."))
    texts = {field: _text(field, value.get(field, "")) for field in SUGGESTION_LIMITS}
    if not texts["name"]:
        raise InputError(_("give it a name."))
    return texts | {"category": value["category"]}


def _text(field: str, typed: Any) -> str:
    facts = {"field": field, "most": SUGGESTION_LIMITS[field]}
    if isinstance(typed, str) and len(typed) <= SUGGESTION_LIMITS[field]:
        text = " ".join(typed.split())
        if not any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
            return text
    raise InputError(_("its %(field)s must be plain text of up to %(most)s characters.") % facts)


@dataclass(frozen=True)
class OwnList:
    ranked: list[str]
    unranked: list[str]  # Placed since the order was confirmed. The page shows them at the bottom.

    @property
    def keys(self) -> list[str]:
        return self.ranked + self.unranked

    @property
    def needs_confirming(self) -> bool:
        return bool(self.unranked) and len(self.keys) > 1


def _list_of(item: Item, own: Response | None) -> str | None:
    """A list that the room agreed holds even for someone who voted for another."""
    if own and own.is_settled and not own.is_answered:
        return None
    return VariablePayload.of(item).fixed or (own.value if own else None)


def own_lists(
    items: Sequence[Item], own: Mapping[str, Response], study: Study
) -> dict[str, OwnList]:
    """One person's lists. Give the items in that person's order."""
    given = {key: response.value for key, response in own.items() if response.is_answered}
    placed = {
        item.key: _list_of(item, own.get(item.key))
        for item in items
        if is_in_play(item) and not is_order(item.key)
    } | {key: given[key]["category"] for key in sorted(given) if is_suggestion(key)}
    lists = {}
    for category in category_keys(study):
        order = dict.fromkeys(given.get(order_key(category), ()))
        lists[category] = OwnList(
            ranked=[key for key in order if placed.get(key) == category],
            unranked=[key for key in placed if placed[key] == category and key not in order],
        )
    return lists
