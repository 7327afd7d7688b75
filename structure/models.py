from django.db import models


class GridChoice(models.Model):
    """The grids that a study's rounds ask. Without one, they follow from the categories' roles."""

    study = models.OneToOneField("elicitation.Study", models.CASCADE, related_name="+")
    pairs = models.JSONField(default=list)  # The keys of the categories of cause and of effect.


class ProposedLink(models.Model):
    """A link that the team puts to the panel, or gives its reasons for."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="+")
    cause = models.ForeignKey("variables.Variable", models.CASCADE, related_name="+")
    effect = models.ForeignKey("variables.Variable", models.CASCADE, related_name="+")
    rationale = models.TextField(blank=True)
    references = models.TextField(blank=True)
    reasons_only = models.BooleanField(default=False)  # It is asked only if a grid holds it.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cause", "effect"], name="link_is_proposed_once")
        ]
