from datetime import timedelta
from typing import Any

from django.db import models
from django.utils import timezone


class Workshop(models.Model):
    """Where the room is now. Made when a round that is a workshop opens."""

    round = models.OneToOneField("Round", models.CASCADE, related_name="workshop")
    # Rises with each move, so that a second facilitator's stale click does nothing.
    version = models.PositiveIntegerField(default=0)
    keys = models.JSONField(default=list)  # The topics before the room.
    shows_picture = models.BooleanField(default=False)
    started_at = models.DateTimeField(null=True)  # When its minutes began to run.
    timer_ends_at = models.DateTimeField(null=True)
    recording_started_at = models.DateTimeField(null=True)


class AgendaItem(models.Model):
    """A `Topic` as it was when the workshop opened."""

    class Aside(models.TextChoices):
        SKIPPED = "skipped"
        PARKED = "parked"  # It comes up again after the rest.
        NO_TIME = "no_time"  # It is off the agenda, unless it is moved back.

    class Fallback(models.TextChoices):
        """How a topic is settled if no vote decides it."""

        STANDS = "stands", "The panel's earlier answers stand"
        KEPT = "kept", "Kept on the panel's earlier scores, unless the team decides otherwise"
        OUT = "out", "Left out on the panel's earlier scores, unless the team decides otherwise"
        CYCLE = "cycle", "Left out as the weakest link in a loop, unless the team decides otherwise"
        UNAGREED = "unagreed", "Left out for lack of agreement, unless the team decides otherwise"
        TEAM = "team", "The team's own decision stands"

    round = models.ForeignKey("Round", models.CASCADE, related_name="agenda")
    position = models.PositiveIntegerField()  # From 1.
    key = models.CharField(max_length=400)
    label = models.TextField()
    ask = models.TextField()
    prompt = models.TextField()
    choices = models.JSONField()  # [{"value", "label", "meaning"}]
    term_ids = models.JSONField()
    before = models.JSONField(null=True)
    stakes = models.FloatField()
    group = models.TextField(blank=True)
    aside = models.CharField(max_length=10, choices=Aside, blank=True)
    fallback = models.CharField(max_length=10, choices=Fallback, default=Fallback.STANDS)
    notes = models.TextField(blank=True)  # The facilitator's.

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("round", "key", name="one_topic_a_key")]

    @property
    def values(self) -> list[Any]:
        return [choice["value"] for choice in self.choices]


class Attendance(models.Model):
    """Someone who came. It does not say whether they voted, or on what device."""

    round = models.ForeignKey("Round", models.CASCADE, related_name="attendance")
    panellist = models.ForeignKey("Panellist", models.CASCADE, related_name="attendance")
    present = models.BooleanField(default=True)  # False once they have left.
    arrived_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("round", "panellist", name="one_attendance_each")]


class Event(models.Model):
    """A line of the minutes. It names no panellist."""

    class Kind(models.TextChoices):
        RECORDING = "recording"
        DISCUSSED = "discussed"
        VOTE_OPENED = "vote_opened"
        REVEALED = "revealed"
        SKIPPED = "skipped"
        PARKED = "parked"
        UNDONE = "undone"
        REDONE = "redone"
        CLARIFIED = "clarified"
        CLOSING = "closing"
        REPLANNED = "replanned"

    round = models.ForeignKey("Round", models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    keys = models.JSONField(default=list)
    ballot = models.ForeignKey("Ballot", models.CASCADE, null=True, related_name="events")
    # For an undo, the event that it reverses.
    reverses = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    undone = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)
    recording_seconds = models.PositiveIntegerField(null=True)  # None while nothing records.

    class Meta:
        ordering = ["pk"]

    @property
    def on_recording(self) -> str:
        """Such as 0:12:05."""
        seconds = self.recording_seconds
        return "" if seconds is None else str(timedelta(seconds=seconds))
