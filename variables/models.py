from django.db import models

from elicitation.models.append_only import AppendOnly
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.grounds import Grounds
from variables.maths.states import states_digest


def _binary_states() -> list[str]:
    return ["no", "yes"]


class Variable(models.Model):
    class Standing(models.TextChoices):
        LISTED = "listed"
        SUGGESTED = "suggested"  # By the panel, and waiting for the team's decision.
        DECLINED = "declined"
        MERGED = "merged"
        COMPARATOR = "comparator"  # Usual care, which the panel is not asked to sort.

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="variables")
    name = models.CharField(max_length=200)
    question = models.CharField(max_length=1000, blank=True)
    unit = models.CharField(max_length=100, blank=True)
    kind = models.CharField(max_length=20, default=Kind.BINARY.value)
    states = models.JSONField(default=_binary_states)
    normal = models.PositiveSmallIntegerField(default=0)
    counted = models.PositiveSmallIntegerField(null=True)  # See `Definition.counted`.
    phrases = models.JSONField(default=list)
    cut_points = models.JSONField(default=list)
    model = models.CharField(max_length=20, blank=True)
    serious = models.BooleanField(default=False)
    guess = models.CharField(max_length=20, blank=True)  # A category's key. Only for the team.
    standing = models.CharField(max_length=20, choices=Standing, default=Standing.LISTED)
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, related_name="duplicates")
    normal_confirmed = models.BooleanField(default=True)  # False while it is only suggested.
    # Changes when its meaning does. Every stage's answers are stored under this number.
    meaning_version = models.PositiveIntegerField(default=1)
    # The `meaning_version` of each past wording, so that restoring the words restores the answers.
    meanings = models.JSONField(default=dict)
    # Maps a `states_digest` to the other keys under which rounds have asked about those states.
    states_aliases = models.JSONField(default=dict)
    # The centre of its box in the structure editor, as [x, y] in pixels. Empty until it is placed.
    position = models.JSONField(default=list)
    rationale = models.TextField(blank=True)
    references = models.TextField(blank=True)

    @property
    def grounds(self) -> Grounds:
        return Grounds(self.rationale, self.references)

    @property
    def key(self) -> str:
        return f"{self.pk}.{self.meaning_version}"

    @property
    def last_meaning(self) -> int:
        return max([self.meaning_version, *self.meanings.values()])

    @property
    def states_digest(self) -> str:
        return states_digest(self.kind, tuple(self.states), tuple(self.cut_points))

    @property
    def states_keys(self) -> list[str]:
        """What is said about its states as they are now is stored under one of these."""
        content = self.states_digest
        return [f"{self.key}.{each}" for each in self.states_aliases.get(content) or [content]]

    @property
    def states_key(self) -> str:
        """For stages 3 and 4. It follows from the states, so undoing a change restores it."""
        return self.states_keys[0]

    def definition(self, category: Category, own_category: str = "") -> Definition:
        """The category is the panel's to decide, so it comes from an outcome."""
        return Definition(
            name=self.name,
            category=category,
            own_category=own_category,
            kind=Kind(self.kind),
            states=tuple(self.states),
            normal=self.normal,
            question=self.question,
            unit=self.unit,
            model=self.model,
            serious=self.serious,
            cut_points=tuple(self.cut_points),
            phrases=tuple(self.phrases),
            counted=self.counted,
        )


class Rewording(AppendOnly):
    """One change to a variable's definition."""

    variable = models.ForeignKey(Variable, models.CASCADE, related_name="rewordings")
    before = models.CharField(max_length=1000, blank=True)
    after = models.CharField(max_length=1000, blank=True)
    changed_meaning = models.BooleanField(default=False)
    user = models.ForeignKey("elicitation.User", models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
