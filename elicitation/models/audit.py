from django.db import models

from elicitation.models.append_only import AppendOnly


class AuditEntry(AppendOnly):
    """What the team did. It holds no answer or panellist's name, and goes only with its study."""

    study = models.ForeignKey("Study", models.CASCADE, related_name="audit")
    user = models.ForeignKey("User", models.PROTECT, null=True, related_name="+")
    panellist_id = models.BigIntegerField(null=True)  # No foreign key: the entry outlives them.
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
