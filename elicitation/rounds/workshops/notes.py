"""The notes for the minutes, which several facilitators may write at once."""

from difflib import SequenceMatcher

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Round, User
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.workshops.room import topics_keyed

LONGEST_NOTES = 10_000


@transaction.atomic
def save_notes(*, round_: Round, key: str, notes: str, by: User, seen: str | None = None) -> str:
    """Store what changed since `seen`, the text that the writer began from. Returns the whole."""
    lock(round_)
    [topic] = topics_keyed(round_, [key])
    notes = merged(topic.notes if seen is None else seen, topic.notes, notes)
    if len(notes) > LONGEST_NOTES:
        raise InputError(_("Notes hold %(most)s characters.") % {"most": LONGEST_NOTES})
    if notes != topic.notes:
        topic.notes = notes
        topic.save(update_fields=["notes"])
        record(round_.study, by, f"Wrote workshop notes on {topic.label}")
    return notes


def merged(base: str, theirs: str, ours: str) -> str:
    """A three-way merge by line. Where both sides changed a line, both versions are kept."""
    lines = _lines(base)
    their_kept, their_new = _changes(lines, _lines(theirs))
    our_kept, our_new = _changes(lines, _lines(ours))
    result: list[str] = []
    for place in range(len(lines) + 1):
        own = our_new.get(place, [])
        # A line that ours merely continues is our own earlier save, whose reply was lost.
        others = their_new.get(place, [])
        result += [line for line in others if not any(each.startswith(line) for each in own)]
        result += own
        if place in their_kept & our_kept:
            result.append(lines[place])
    return "\n".join(result).strip()


def _changes(base: list[str], edited: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """The places of the lines that remain, and the new lines by the place that they precede."""
    kept: set[int] = set()
    new = {}
    matcher = SequenceMatcher(None, base, edited, autojunk=False)
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        if change == "equal":
            kept.update(range(start, end))
        else:
            new[start] = edited[new_start:new_end]
    return kept, new


def _lines(text: str) -> list[str]:
    return text.replace("\0", "").strip().splitlines()
