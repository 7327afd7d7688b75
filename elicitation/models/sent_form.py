from django.db import models


class SentForm(models.Model):
    """A form that arrived in the last few minutes. Only its sender can read the reply."""

    key = models.CharField(max_length=64, primary_key=True)
    reply = models.TextField(blank=True)  # Encrypted. Blank while the form is being handled.
    at = models.DateTimeField(auto_now_add=True)
