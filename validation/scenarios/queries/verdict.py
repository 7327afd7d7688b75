"""A final round's verdict and figures, and what they say of a version of the network."""

from dataclasses import replace

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, query
from elicitation.models import Round
from elicitation.models.round import FINISHED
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


def deciding_round(version: NetworkVersion) -> Round | None:
    """The last to give a verdict on this version. One on an earlier version says nothing of it."""
    rounds = version.study.rounds.filter(
        stage="validation", state__in=FINISHED, snapshot__isnull=False
    )
    judged = (
        round_
        for round_ in rounds.order_by("-number")
        if ValidationContext.of(round_).network == version.number
        and ValidationSnapshot.of(round_).overall.passed is not None
    )
    return next(judged, None)
