from django.db import models


class Scenario(models.Model):
    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="scenarios")
    title = models.CharField(max_length=200)
    vignette = models.TextField()
    # Each has a variable's `key` and its state's `index`, which outlive a renaming, and the
    # `variable` and `state` as they were called, for when the network no longer has them.
    findings = models.JSONField(default=list)
    version = models.PositiveIntegerField(default=1)  # Stands for what it asks, in answers' keys.

    class Meta:
        ordering = ["pk"]

    @property
    def key(self) -> str:
        return f"{self.pk}.{self.version}"
