from django.db import models

from elicitation.statements.maths import Scale


class StatementList(models.Model):
    """Statements that share a question and a scale."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="statement_lists")
    title = models.CharField(max_length=200)
    question = models.CharField(max_length=300)
    low = models.PositiveSmallIntegerField(default=1)
    high = models.PositiveSmallIntegerField(default=9)
    low_label = models.CharField(max_length=60)
    high_label = models.CharField(max_length=60)
    is_asked = models.BooleanField(default=True)  # In the next round.
    # Stands for its question and scale in the keys of ratings. See `versions.py`.
    version = models.PositiveIntegerField(default=1)

    class Meta:
        db_table = "elicitation_statementlist"
        ordering = ["pk"]

    @property
    def scale(self) -> Scale:
        return Scale(self.low, self.high)


class Statement(models.Model):
    statement_list = models.ForeignKey(StatementList, models.CASCADE, related_name="statements")
    text = models.TextField()
    note = models.TextField(blank=True)  # A clarification, which leaves the meaning as it was.
    # None once taken off its list. If it is put back, its ratings apply again.
    position = models.PositiveIntegerField(null=True)

    class Meta:
        db_table = "elicitation_statement"
        ordering = ["statement_list_id", "position"]

    @property
    def key(self) -> str:
        return f"s{self.pk}v{self.statement_list.version}"
