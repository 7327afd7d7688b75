from django.db import models


class Training(models.Model):
    """How far someone is through the bias exercises. What they chose is never stored."""

    panellist = models.OneToOneField("elicitation.Panellist", models.CASCADE)
    done = models.PositiveSmallIntegerField(default=0)


class Expertise(models.Model):
    """What someone would rather not be asked about. The team never sees it."""

    panellist = models.OneToOneField("elicitation.Panellist", models.CASCADE)
    outside = models.JSONField(default=list)  # Variables' ids.
    access = models.UUIDField()  # As on an answer: a link that the team issues later hides it.


class Seen(models.Model):
    """A question that has been on someone's screen, and so stays on their list."""

    panellist = models.ForeignKey("elicitation.Panellist", models.CASCADE, related_name="+")
    item = models.ForeignKey("elicitation.Item", models.CASCADE, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("panellist", "item", name="seen_once")]


class Printed(models.Model):
    """A question in someone's booklet. The team sees these, so they are never their online list."""

    panellist = models.ForeignKey("elicitation.Panellist", models.CASCADE, related_name="+")
    item = models.ForeignKey("elicitation.Item", models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("panellist", "item", name="printed_once")]


class Place(models.Model):
    """Where someone stood when a round was last planned. The team never sees it."""

    panellist = models.ForeignKey("elicitation.Panellist", models.CASCADE, related_name="+")
    round = models.ForeignKey("elicitation.Round", models.CASCADE, related_name="+")
    group = models.PositiveIntegerField()  # See `probabilities.maths.waves`.
    read = models.PositiveIntegerField()
    basis = models.CharField(max_length=64)  # A digest of what the plan took as given.

    class Meta:
        constraints = [models.UniqueConstraint("panellist", "round", name="one_place_a_round")]


class Rehearsal(models.Model):
    """A simulated stage 3, at several sizes of panel and lengths of sitting."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="rehearsals")
    options = models.JSONField()
    runs = models.JSONField(null=True)


class Reopening(models.Model):
    """A variable that the panel is asked afresh. Its earlier answers stay on record, unused."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="reopenings")
    variable = models.OneToOneField("variables.Variable", models.CASCADE, related_name="+")
    after = models.PositiveIntegerField()  # The number of the last round that is set aside.
