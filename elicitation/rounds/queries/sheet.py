"""One person's view of one round."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.urls import reverse

from elicitation.models import Item, Round
from elicitation.rounds.queries.responses import Response


@dataclass(frozen=True)
class AnswerSheet:
    round: Round
    person: UUID  # Their pseudonym.
    items: list[Item]
    own: dict[str, Response]
    # Keys that they answered through a sign-in link which this browser has not used.
    hidden: frozenset[str]
    submitted: bool
    read_at: datetime  # It holds everything stored before this.
    is_partial: bool = False  # Even which items they answered through another link is left out.

    def is_settled(self, key: str) -> bool:
        return key in self.hidden or (key in self.own and self.own[key].is_settled)

    def value(self, key: str) -> Any:
        return self.own[key].value if key in self.own else None

    @property
    def unsettled(self) -> list[Item]:
        return [item for item in self.items if not self.is_settled(item.key)]


@dataclass(frozen=True)
class ReviewLine:
    """An entry on the page where a person checks their answers."""

    label: str
    text: str  # Their answer, or what is wrong.
    url: str  # Where to change it.


@dataclass(frozen=True)
class Spread:
    """The group's answers to one item, in words that a clinician reads at a glance."""

    text: str
    bars: tuple[tuple[str, int], ...] = ()  # (an answer, how many gave it)


def saved_for(sheet: AnswerSheet) -> dict[str, Any]:
    """The JSON with which answers.js starts an answer page."""
    last = max(sheet.own.values(), key=lambda own: own.given_at, default=None)
    return stored_for(sheet) | {
        "url": reverse("save_answers", args=[sheet.round.study_id, sheet.round.pk]),
        "earlier": {},
        "last": last and {"key": last.key, "at": milliseconds(last.given_at)},
    }


def stored_for(sheet: AnswerSheet) -> dict[str, Any]:
    """What the server holds, which a page asks for again to catch up with other devices."""
    return {
        "answers": {
            key: {"status": own.status, "value": own.value, "comment": own.comment}
            for key, own in sheet.own.items()
        },
        "hidden": sorted(sheet.hidden),
        "at": milliseconds(sheet.read_at),
    }


def milliseconds(moment: datetime) -> int:
    """As JavaScript counts time."""
    return int(moment.timestamp() * 1000)
