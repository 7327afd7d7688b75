from functools import cached_property

from django.db import models
from django.urls import reverse

from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.uncertainty import DRAWS, table_draws
from elicitation.maths.memo import memoised
from elicitation.models import Outcome, Round, Study
from elicitation.models.append_only import AppendOnly
from structure.stored import StructureOutcome
from variables.stored import positions_of


class NetworkVersion(AppendOnly):
    class Origin(models.TextChoices):
        BUILT = "built"
        IMPORTED = "imported"
        UPDATED = "updated"

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="networks")
    number = models.PositiveIntegerField()
    origin = models.CharField(max_length=20, choices=Origin)
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="children")
    data = models.JSONField()
    # By name: the `states_key` of the study's variable, which outlives a renaming.
    variable_keys = models.JSONField(default=dict)
    fits = models.JSONField(default=list)
    uncertainty = models.JSONField(default=dict)
    inputs_hash = models.CharField(max_length=64)
    settings = models.JSONField(default=dict)
    round_ids = models.JSONField(default=list)  # The rounds whose answers it was built from.
    amendments = models.JSONField(default=list)  # The team's, in the words of that day.
    # What published figures showed of the panel, as the fields of `Bias`. Null if too few did.
    bias = models.JSONField(null=True)
    # A typical answer's standard deviation in log-odds. Null if imported, or built by 0.1.0.
    noise = models.FloatField(null=True)
    # By name, the tables from the panel alone. Null if no published figure was used.
    unaided_tables = models.JSONField(null=True)
    # By name, for each table that is not simply the panel's. See `Sources.as_json`.
    sources = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("study", "number", name="one_network_a_number")]

    def get_absolute_url(self) -> str:
        return reverse("bnbuild:network", args=[self.study_id, self.number])

    @cached_property
    def network(self) -> Network:
        return Network.from_json(self.data).with_suggested_normals()

    @cached_property
    def lineage(self) -> list["NetworkVersion"]:
        """It and those that it was updated from, back to one that was built or imported."""
        versions = [self]
        while versions[-1].origin == self.Origin.UPDATED and versions[-1].parent:
            versions.append(versions[-1].parent)
        return versions

    @property
    def elicited(self) -> "NetworkVersion":
        """As it was before any patients changed it. What the panel said is read from there."""
        return self.lineage[-1]

    @property
    def is_corrected(self) -> bool:
        """Whether the build took the panel's bias out of the tables."""
        return bool(self.bias and self.settings["correct_bias"])

    @property
    def uncorrected(self) -> "NetworkVersion | None":
        """A build that corrects the tables first stores them as they were, as its parent."""
        return self.parent if self.is_corrected else None

    @property
    def structure_outcome(self) -> Outcome | None:
        """The confirmed structure that the panel's network was built on."""
        if self.elicited.origin != self.Origin.BUILT:
            return None
        outcomes = self.study.outcomes.filter(stage="structure", at__lte=self.elicited.created_at)
        return outcomes.order_by("pk").last()

    @property
    def inherited_links(self) -> int:
        return len(self.inherited)

    @cached_property
    def inherited(self) -> set[tuple[str, str]]:
        """The links that the build added, by giving each treatment the causes of usual care."""
        if (outcome := self.structure_outcome) is None:
            return set()
        ids = {
            name: int(key.partition(".")[0]) for name, key in self.elicited.variable_keys.items()
        }
        chosen = {(link.cause, link.effect) for link in StructureOutcome.of(outcome).links}
        built = set(self.elicited.network.links) & set(self.network.links)
        return {link for link in built if (ids[link[0]], ids[link[1]]) not in chosen}

    @cached_property
    def rounds(self) -> list[Round]:
        return list(self.study.rounds.filter(pk__in=self.round_ids).defer("context"))

    @property
    def arranged(self) -> Network:
        """With the editor's positions, which are no part of a version and need no rebuild."""
        return self.network.placed_at(positions_of(self.study.variables.all()))

    def table_draws(self, n: int = DRAWS) -> dict[str, FloatArray]:
        """Each table with a last axis of `n` posterior draws, the same on every call."""
        return table_draws(self.network, self.uncertainty, n)


class Amendment(models.Model):
    """Something that the team tells the next build. Undoing it deletes it."""

    class Kind(models.TextChoices):
        MODEL = "model"
        FIGURE = "figure"
        IMPOSSIBLE = "impossible"

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="amendments")
    kind = models.CharField(max_length=20, choices=Kind)
    # A question's key; for a model, the variable's id. Blank for a figure that is tied to no row.
    key = models.CharField(max_length=64)
    payload = models.JSONField(default=dict)  # The question, by ids, as a round's item holds it.
    value = models.JSONField()  # The model's name, the proportions, or the state's place.
    note = models.TextField(blank=True)  # The citation or the reason.
    same_population = models.BooleanField(default=False)  # Whether a figure is from the study's.
    wording = models.TextField()  # What it said when it was made, for when it no longer applies.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.wording} ({self.note})" if self.note else self.wording


class TableSource(models.Model):
    """A table that builds use in place of the panel's answers. With none, the panel is asked."""

    class Kind(models.TextChoices):
        VERSION = "version"
        PASTED = "pasted"
        RULE = "rule"
        PATIENTS = "patients"

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="table_sources")
    variable = models.OneToOneField("variables.Variable", models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    words = models.TextField()  # Where it came from, as a sentence.
    keys = models.JSONField(default=list)  # The `states_key` of each axis: causes, then its own.
    table = models.JSONField(default=list)
    uncertainty = models.JSONField(default=dict)  # Its part of a version's.
    # By fingerprint, the datasets that shaped it, and whether it counted their patients.
    patients = models.JSONField(default=dict)


@memoised
def current_network(study: Study) -> NetworkVersion | None:
    """Its tables and fits are large, so each is loaded when first read."""
    return study.networks.defer("data", "fits", "unaided_tables").last()
