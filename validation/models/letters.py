from django.db import models
from django.urls import reverse

from validation.maths.letters.extraction import FOUND, UNCLEAR


class StudyLexicon(models.Model):
    study = models.OneToOneField("elicitation.Study", models.CASCADE, related_name="lexicon")
    text = models.TextField()  # As a lexicon file holds it.


class LetterBatch(models.Model):
    """What each patient's first letter mentions. Nothing of a letter's text is kept."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="letter_batches")
    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField()
    labels = models.JSONField()
    # For each patient: an id, a digit for each label that indexes FOUND and, once a person has
    # settled any unclear label, their digits in the same form.
    patients = models.JSONField()
    notes = models.JSONField(default=list)  # Such as which letters were scans with no text.
    accuracy = models.JSONField(null=True)  # Against a labelled sample, once there is one.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("validation:letter_batch", args=[self.study_id, self.pk])

    @staticmethod
    def packed(labels: list[str], features: dict[str, dict[str, str]]) -> list[list[str]]:
        """The value of `patients` for which `features()` gives these."""
        return [
            [patient, "".join(str(FOUND.index(found[label])) for label in labels)]
            for patient, found in features.items()
        ]

    def features(self, *, as_read: bool = False) -> dict[str, dict[str, str]]:
        """For each patient and label, one of FOUND. `as_read` leaves out what people settled."""
        return {
            row[0]: {
                label: FOUND[int(digit)]
                for label, digit in zip(self.labels, row[1 if as_read else -1], strict=True)
            }
            for row in self.patients
        }

    def unclear(self) -> list[tuple[int, int]]:
        """The places of the patient and the label of each mention that was read as unclear."""
        return [
            (patient, label)
            for patient, row in enumerate(self.patients)
            for label, digit in enumerate(row[1])
            if FOUND[int(digit)] == UNCLEAR
        ]

    def found(self, patient: int, label: int) -> str:
        return FOUND[int(self.patients[patient][-1][label])]

    def settle(self, patient: int, label: int, found: str) -> None:
        row = self.patients[patient]
        row[2:] = [f"{row[-1][:label]}{FOUND.index(found)}{row[-1][label + 1 :]}"]
