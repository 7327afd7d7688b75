"""Scenarios, the decision rule, and what is kept of patients and their letters."""

import json
from functools import cached_property
from hashlib import sha256
from io import BytesIO
from typing import Any
from uuid import uuid4

import numpy as np
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _

from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.states import find_state, unknown_state
from elicitation.errors import InputError
from elicitation.models.append_only import AppendOnly
from validation.files.cases import Cases, no_findings
from validation.maths.letters.extraction import FOUND, UNCLEAR


class BaselineRun(models.Model):
    """The figures of one run of the triage baselines. No patient's row is kept."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="baseline_runs")
    target = models.CharField(max_length=200)
    id_column = models.CharField(max_length=200, blank=True)
    seed = models.PositiveIntegerField(default=0)
    result = models.JSONField(null=True)  # None until its job is done.
    job = models.ForeignKey("elicitation.Job", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("validation:baselines", args=[self.study_id]) + f"?run={self.pk}"


class DecisionRule(models.Model):
    study = models.OneToOneField("elicitation.Study", models.CASCADE, related_name="decision_rule")
    # By a variable's key, which outlives a renaming: its `name`, and `values`, `thresholds` and
    # `prevalences`, each a list with a number or null for every state.
    variables = models.JSONField(default=dict)
    actions = models.JSONField(default=list)
    cutoffs = models.JSONField(default=list)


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


class Dataset(models.Model):
    """Patients as states and scores. Nothing else of their file is kept."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField()
    variables = models.JSONField()  # For each column of findings: `name`, `states` and `missing`.
    scores = models.JSONField(default=list)  # The names of existing scores, such as HEART.
    packed = models.BinaryField()  # NumPy's .npz of `findings`, `scores` and `rows`.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("validation:dataset", args=[self.study_id, self.pk])

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        return dict(np.load(BytesIO(self.packed)))

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same findings, in any order of rows, variables or states."""
        columns = {}
        for variable, column in zip(self.variables, self._arrays["findings"], strict=True):
            states = variable["states"]
            seen = sorted(states[index] for index in np.unique(column[column != UNOBSERVED]))
            coded = np.zeros(self.size, dtype="<u2")
            for code, state in enumerate(seen, 1):
                coded[column == states.index(state)] = code
            columns[variable["name"], *seen] = coded
        labels = sorted(columns)
        rows = sorted(map(bytes, np.array([columns[label] for label in labels]).T))
        return sha256(json.dumps(labels).encode() + b"".join(rows)).hexdigest()

    def cases(self, network: Network) -> Cases:
        """Variables and states are matched by name, so any version of the network will do."""
        findings, unused = no_findings(network, self.size), []
        for variable, column in zip(self.variables, self._arrays["findings"], strict=True):
            if variable["name"] not in network.names:
                unused.append(variable["name"])
                continue
            node = network[variable["name"]]
            for index in np.unique(column[column != UNOBSERVED]):
                if (state := find_state(node, variable["states"][index])) is None:
                    problem = unknown_state(node, variable["states"][index])
                    raise InputError(f"{self.name}: {problem} " + _("Upload the file again."))
                findings[column == index, network.names.index(node.name)] = state
        if len(unused) == len(self.variables):
            raise InputError(f"{self.name}: " + _("This network has none of its variables."))
        rows = tuple(self._arrays["rows"].tolist())
        scores = {name: self.score(name) for name in self.scores}
        return Cases(self.name, findings, rows, tuple(unused), (), scores)

    def score(self, name: str) -> FloatArray:
        """A value for each patient; NaN where it is missing."""
        if name not in self.scores:
            raise InputError(f"{self.name}: " + _("It has no score “%(name)s”.") % {"name": name})
        return np.asarray(self._arrays["scores"][self.scores.index(name)], dtype=np.float64)


class SavedMapping(models.Model):
    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="mappings")
    name = models.CharField(max_length=200)
    text = models.TextField()  # As a mapping file holds it.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Analysis(models.Model):
    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="analyses")
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="analyses")
    version = models.ForeignKey("bnbuild.NetworkVersion", models.CASCADE, related_name="analyses")
    kind = models.CharField(max_length=50)
    options = models.JSONField(default=dict)
    result = models.JSONField(null=True)  # None until its job is done.
    job = models.ForeignKey("elicitation.Job", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        """The address of the result, or of the job until there is a result."""
        return reverse("validation:analysis", args=[self.study_id, self.pk])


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


class Expectation(models.Model):
    """A cited claim that one probability lies within limits. Each version is checked against it."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="expectations")
    title = models.TextField(blank=True)
    findings = models.JSONField(default=list)  # As a scenario's, but of any variables.
    target = models.JSONField(default=dict)  # The state that it is about, in a finding's form.
    at_least = models.FloatField(null=True)  # In percent.
    at_most = models.FloatField(null=True)
    citation = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]


class Publication(AppendOnly):
    """One version, frozen as a calculator. The study's last supersedes its others."""

    study = models.ForeignKey("elicitation.Study", models.CASCADE, related_name="publications")
    number = models.PositiveIntegerField()
    version = models.ForeignKey("bnbuild.NetworkVersion", models.CASCADE, related_name="+")
    contents = models.JSONField()  # See `publishing/stored.py`.
    note = models.TextField(blank=True)  # What changed, in the team's words.

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("study", "number", name="one_publication_a_number")]

    def get_absolute_url(self) -> str:
        return reverse("validation:publication", args=[self.study_id, self.pk])

    @property
    def open_links(self) -> "models.QuerySet[ClinicLink]":
        return self.links.exclude(token=None)


def new_key() -> str:
    return uuid4().hex


class ClinicLink(models.Model):
    """A publication at one clinic's prevalences."""

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="links")
    key = models.CharField(max_length=32, default=new_key)  # Names it in a saved case. No secret.
    name = models.CharField(max_length=100)
    prevalences = models.JSONField(default=list)  # Each a variable, its state and a share of 1.
    # The secret in its address, or None if it is revoked or imported. It starts with the
    # language, so that the address of a deleted study can still answer in it.
    token = models.CharField(max_length=64, blank=True, null=True, unique=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("validation:calculator", args=[self.token])

    @property
    def shares(self) -> dict[tuple[str, str], float]:
        return {(variable, state): share for variable, state, share in self.prevalences}

    @property
    def percents(self) -> list[tuple[str, str, float]]:
        return [(variable, state, 100 * share) for variable, state, share in self.prevalences]
