"""Typed forms of the JSON that rounds keep. Each stage's are in its app's `stored.py`.

A field that is left at its default is not written, so one that is always written has no default.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import msgspec
from django.db.models import Q

from elicitation.maths.memo import memoised

if TYPE_CHECKING:
    from elicitation.models import Item, Round
    from elicitation.models.ids import Ids


class Stored(msgspec.Struct, frozen=True, omit_defaults=True):
    @classmethod
    def read(cls, data: Any) -> Self:
        return msgspec.convert(data, cls)

    def as_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self, enc_hook=lambda numpy_number: numpy_number.item())

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def remapped(self, ids: "Ids") -> Self:
        """A copy with the ids of the other side of an export or an import."""
        return self

    @classmethod
    def remap(cls, data: Any, ids: "Ids") -> Any:
        return cls.read(data).remapped(ids).as_json()


class Context(Stored, frozen=True, kw_only=True):
    """What a stage freezes when a round opens."""

    relabelled: bool = False  # It came from an export, which relabels people in each round.
    typed: bool = False  # It was held elsewhere, and came from a folder of tables.

    @classmethod
    def of(cls, round_: "Round") -> Self:
        return cls.read(round_.context)


class Payload(Stored, frozen=True):
    """What an item asks, beyond its key and label."""

    @classmethod
    def of(cls, item: "Item") -> Self:
        return cls.read(item.payload)


class Snapshot(Stored, frozen=True):
    """What a stage freezes when a round is final."""

    @classmethod
    @memoised
    def of(cls, round_: "Round") -> Self:
        """For a round that has been summarised."""
        return cls.read(round_.snapshot)


class RoundTraits(Context, frozen=True):
    """What the pages that serve every stage read of a context."""

    imported: str = ""  # Not blank where its answers came from a survey tool's file.
    budget: int = 0  # Above 0 where each person has questions of their own.

    @property
    def held_elsewhere(self) -> bool:
        return self.typed or bool(self.imported)


VALIDATORS_ONLY = Q(context__has_key="validators_only", context__validators_only=True)


class BallotSnapshot(Stored, frozen=True, omit_defaults=False):
    """A revealed vote, by topic. Where counts are hidden they are empty, and a verdict is kept."""

    counts: dict[str, list[int]] = {}
    verdicts: dict[str, str] = {}
    summaries: dict[str, dict[str, Any]] = {}  # Of topics that take figures, unless hidden.

    def as_json(self) -> dict[str, Any]:
        return {
            name: part for name, part in super().as_json().items() if part or name != "summaries"
        }

    def rekeyed(self, key: Callable[[str], str]) -> Self:
        return self.replace(
            counts={key(old): counts for old, counts in self.counts.items()},
            verdicts={key(old): code for old, code in self.verdicts.items()},
            summaries={key(old): summary for old, summary in self.summaries.items()},
        )
