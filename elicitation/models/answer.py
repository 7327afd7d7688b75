import uuid

from django.db import models
from django.utils.translation import gettext as _

from elicitation.models.append_only import AppendOnly


class Answer(AppendOnly):
    """One revision of one person's answer to one item."""

    class Status(models.TextChoices):
        ANSWERED = "answered"
        OUTSIDE_EXPERTISE = "outside_expertise"
        BLANK = "blank"  # Taken back, or only a comment so far.

    class Change(models.TextChoices):
        """What the person changed. A revision that names none sets both value and comment."""

        VALUE = "value"
        COMMENT = "comment"
        # From a shortcut such as "set the rest to 0", so it yields to any other answer.
        # A blank one takes back this device's earlier fill.
        FILL = "fill"

    ballot = models.ForeignKey("Ballot", models.RESTRICT, related_name="answers")
    pseudonym = models.ForeignKey("Pseudonym", models.CASCADE, related_name="answers")
    key = models.CharField(max_length=400)
    status = models.CharField(max_length=20, choices=Status)
    value = models.JSONField(null=True)
    comment = models.TextField(blank=True)
    # Nullable so that SQLite adds the column without rebuilding the table and losing its trigger.
    change = models.CharField(max_length=10, choices=Change, null=True)  # noqa: DJ001
    late = models.BooleanField(default=False)  # It came while the ballot was closed.
    # Made by the device, so that a repeated or delayed request changes nothing.
    uuid = models.UUIDField()
    device = models.UUIDField()
    sequence = models.PositiveBigIntegerField()
    given_at = models.DateTimeField()
    access = models.UUIDField()  # See `SignInLink.access`.

    class Meta:
        constraints = [models.UniqueConstraint("pseudonym", "uuid", name="one_row_a_revision")]
        indexes = [models.Index(fields=["ballot", "pseudonym"])]


class Submission(AppendOnly):
    """A person saying that they have finished. They may still change answers."""

    ballot = models.ForeignKey("Ballot", models.RESTRICT, related_name="submissions")
    pseudonym = models.ForeignKey("Pseudonym", models.CASCADE, related_name="submissions")

    class Meta:
        constraints = [models.UniqueConstraint("ballot", "pseudonym", name="one_submission_each")]


class Assignment(models.Model):
    """An item given to one person, in stages that do not ask everybody everything."""

    item = models.ForeignKey("Item", models.CASCADE, related_name="assignments")
    pseudonym = models.ForeignKey("Pseudonym", models.CASCADE, related_name="assignments")
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("pseudonym", "item", name="one_assignment_an_item")]


class Comment(models.Model):
    """A final round's copy of a comment, with no author, which the team may redact."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # So that order says nothing.
    round = models.ForeignKey("Round", models.CASCADE, related_name="comments")
    key = models.CharField(max_length=400)
    label = models.TextField()
    text = models.TextField(blank=True)  # Blank once withheld.
    redacted = models.BooleanField(default=False)

    class Meta:
        ordering = ["label", "id"]

    @property
    def shown(self) -> str:
        return f"{self.text} {_('(edited by the team)')}" if self.redacted else self.text
