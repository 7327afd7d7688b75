from django.db import models
from django.utils import timezone


class Mail(models.Model):
    """A message in the outbox. Its address, words and link are worked out as it is sent."""

    class Kind(models.TextChoices):
        INVITATION = "invitation"
        LINK = "link"  # In place of a lost one.
        OPENED = "opened"
        REMINDER = "reminder"
        RESET = "reset"  # Of a team member's password.

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    panellist = models.ForeignKey("Panellist", models.CASCADE, null=True, related_name="mails")
    address = models.EmailField(blank=True)  # Typed to ask for a reset. May have no account.
    round = models.ForeignKey("Round", models.CASCADE, null=True, related_name="mails")
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["address"], condition=models.Q(kind="reset"), name="one_reset_at_a_time"
            )
        ]
