"""A final round's verdict and figures, and what they say of a version of the network."""

from dataclasses import dataclass, replace
from typing import Literal

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, query
from elicitation.models import Round
from elicitation.models.round import FINISHED
from elicitation.rounds.queries.responses import counted_people
from validation.maths.passing import Assessment, assess
from validation.scenarios.queries.snapshot import (
    comparisons_in,
    fixed_thresholds,
    judged_version,
    targets_asked,
)
from validation.stored import ValidationContext, ValidationSnapshot


def by_pass_mark_alone(round_: Round) -> bool:
    """A round that was final in 0.1.0 was judged by the first criterion, and keeps its verdict."""
    return ValidationSnapshot.of(round_).priors is None


def assessment_of(round_: Round) -> Assessment:
    snapshot, targets = ValidationSnapshot.of(round_), targets_asked(round_)
    priors = snapshot.priors or query(
        Engine(judged_version(round_).network), {}, [target.name for target in targets]
    )
    found = assess(comparisons_in(round_), targets, priors, fixed_thresholds(round_), round_.method)
    return replace(found, overall=replace(found.overall, passed=snapshot.overall.passed))


@dataclass(frozen=True)
class VersionValidation:
    """With the status "none", there is nothing else. It holds no one's answer."""

    status: Literal["none", "passed", "failed"] = "none"
    version: int | None = None  # The number of the version that was judged.
    is_this_version: bool = False  # If not, the status is an earlier version's.
    round: int | None = None
    validators: int = 0
    independent: int | None = None  # Those not on the panel. None where that is withheld.
    scenarios: int = 0
    by_pass_mark_alone: bool = False
    assessment: Assessment | None = None


def validation_of(version: NetworkVersion) -> VersionValidation:
    """The last verdict on this version or, with none, on the latest version before it."""
    rounds = version.study.rounds.filter(
        stage="validation", state__in=FINISHED, snapshot__isnull=False
    )
    judged = {
        (number, round_.number): round_
        for round_ in rounds
        if (number := ValidationContext.of(round_).network) <= version.number
        and ValidationSnapshot.of(round_).overall.passed is not None
    }
    if not judged:
        return VersionValidation()
    round_ = judged[max(judged)]
    snapshot, number = ValidationSnapshot.of(round_), ValidationContext.of(round_).network
    return VersionValidation(
        status="passed" if snapshot.overall.passed else "failed",
        version=number,
        is_this_version=number == version.number,
        round=round_.number,
        validators=snapshot.independence.get("people") or len(counted_people(round_)),
        independent=snapshot.independence.get("independent"),
        scenarios=len(snapshot.scenarios),
        by_pass_mark_alone=by_pass_mark_alone(round_),
        assessment=assessment_of(round_),
    )
