"""What a facilitator does alongside the votes: the timer, attendance and notes for the minutes."""

from datetime import timedelta
from difflib import SequenceMatcher

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record, record_about
from elicitation.errors import InputError
from elicitation.models import Event, Panellist, Round, User
from elicitation.rounds.actions.lifecycle import lock
from elicitation.rounds.workshops.agenda import workshop_stage
from elicitation.rounds.workshops.room import log, moving, topics_keyed

LONGEST_TIMER = 3600
LONGEST_NOTES = 10_000


def set_timer(*, round_: Round, seconds: int, by: User, version: int | None = None) -> None:
    """0 stops it. It never closes a vote."""
    if not 0 <= seconds <= LONGEST_TIMER:
        raise InputError(_("A timer runs for up to an hour."))
    with moving(round_, version) as room:
        room.timer_ends_at = timezone.now() + timedelta(seconds=seconds) if seconds else None


def show_picture(*, round_: Round, shown: bool, by: User, version: int | None = None) -> None:
    with moving(round_, version) as room:
        room.shows_picture = shown and bool(workshop_stage(round_).picture_page)


def mark_recording(*, round_: Round, by: User, version: int | None = None) -> None:
    """Later events are timed from now."""
    with moving(round_, version) as room:
        room.recording_started_at = timezone.now()
        log(room, by, Event.Kind.RECORDING, _("The recording started"))


def clarify(
    *, round_: Round, term_id: int, definition: str, by: User, seen: str | None = None
) -> None:
    """`seen` is the definition that the facilitator began from."""
    with moving(round_, None) as room:
        stage, definition = workshop_stage(round_), " ".join(definition.split())
        term = stage.terms(round_.study).get(term_id)
        if term is None or not definition:
            raise InputError(_("Choose a definition, and give its new wording."))
        if definition != term.definition:
            if seen is not None and seen.split() != term.definition.split():
                problem = _("Someone else has just reworded this, so yours was not saved: “%s”")
                raise InputError(problem % definition)
            stage.clarify(study=round_.study, term_id=term_id, definition=definition, by=by)
            text = _("Clarified %(name)s, from “%(old)s” to “%(new)s”")
            facts = {"name": term.name, "old": term.definition, "new": definition}
            log(room, by, Event.Kind.CLARIFIED, text % facts)


@transaction.atomic
def set_attendance(*, round_: Round, panellist: Panellist, present: bool | None, by: User) -> None:
    """False is for someone who has left, and None for someone who never came."""
    lock(round_)
    if present is None:
        round_.attendance.filter(panellist=panellist).delete()
    else:
        round_.attendance.update_or_create(panellist=panellist, defaults={"present": present})
    record_about(panellist, by, "Changed their attendance")


def arrive(*, round_: Round, panellist: Panellist) -> None:
    """Mark them present, unless a facilitator has recorded that they left."""
    round_.attendance.get_or_create(panellist=panellist)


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
        # A stored line that the new one only extends is this writer's own, from an unanswered save.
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
