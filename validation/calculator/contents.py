"""What a published calculator holds. None of it is a panellist's answer or comment."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from bnbuild.maths.network import FloatArray, Network
from validation.maths.decision import DecisionPolicy
from validation.maths.passing import Criteria


@dataclass(frozen=True)
class LinkReason:
    """The team's grounds for a link."""

    cause: str
    effect: str
    rationale: str = ""
    references: str = ""


@dataclass(frozen=True)
class Validation:
    """Stage 4's verdict on this version. Differences are shares of 1."""

    verdict: Literal["passed", "failed"]
    validators: int = 0
    scenarios: int = 0
    difference: float | None = None  # The mean absolute difference from the validators.
    baseline: float | None = None  # The same, with every finding ignored.
    missed: tuple[str, ...] = ()  # Serious conditions whose flag it failed to raise.
    untested: tuple[str, ...] = ()  # Serious conditions that no scenario had.
    independent: int | None = None  # Validators who were not on the panel, if that is known.

    def with_figures(self, criteria: Criteria | None) -> "Validation":
        """The network and its baseline are compared over the same questions: those on targets."""
        if criteria is None:
            return self
        own = criteria.beats_baseline.mean_difference
        ignoring = criteria.beats_baseline.baseline_difference
        return replace(
            self,
            difference=(criteria.pass_mark.mean_difference if own is None else own) / 100,
            baseline=None if ignoring is None else ignoring / 100,
            missed=tuple(sorted({case.condition for case in criteria.no_serious_missed.missed})),
            untested=tuple(criteria.no_serious_missed.untested),
        )


@dataclass(frozen=True)
class Successor:
    version: str
    url: str = ""


@dataclass(frozen=True)
class ModelCard:
    """Its texts are the team's own, in the study's language. The page words the rest."""

    title: str
    intended_use: str = ""
    population: str = ""
    version: str = ""
    published_on: date | None = None
    review_by: date | None = None
    citation: str = ""
    validation: Validation | None = None
    expectations_met: int = 0
    expectations: int = 0
    tested_on_patients: bool = False
    conditions_tested: tuple[tuple[str, str], ...] = ()  # Variables and states.
    poor_on_patients: bool = False
    patient_testing: str = ""  # On whom, and with what result.
    reasons: tuple[LinkReason, ...] = ()
    is_simulated: bool = False
    superseded_by: Successor | None = None
    clinic: str = ""  # Whose local prevalences these are.
    changes_url: str = ""  # This and the next are blank in a downloaded file.
    download_url: str = ""


@dataclass(frozen=True)
class Calculator:
    """The network and its draws are already at the policy's local prevalences."""

    network: Network
    targets: tuple[str, ...]  # Without the treatments, which are always shown.
    policy: DecisionPolicy = field(default_factory=DecisionPolicy)
    draws: Mapping[str, FloatArray] = field(default_factory=dict)  # Tables, for the intervals.
    language: str = "en"
    questions: Mapping[str, str] = field(default_factory=dict)  # How to ask about a variable.
    # For each treatment, the groups (as `patients_meant` gives them) never to be offered it.
    not_advised: Mapping[str, tuple[Mapping[str, str], ...]] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)  # As `role_titles` gives them.
    publication: str = ""  # Identifies it in a saved case. Never the link's secret.
