"""What the study can truthfully say of one version, for its model card."""

from dataclasses import replace
from datetime import date

from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, reasons_of, variables_of
from elicitation.languages import in_language
from elicitation.models import Study
from elicitation.rounds.queries.responses import counted_people
from validation.calculator.contents import LinkReason, ModelCard, Validation
from validation.decisions.actions import rule_for
from validation.decisions.queries import (
    conditions_failed,
    conditions_tested,
    patient_tests,
)
from validation.expectations.queries import expectations_met
from validation.maths.accuracy.evaluation import Metrics
from validation.publishing.stored import Contents
from validation.scenarios.queries.verdict import assessment_of, deciding_round
from validation.stored import ValidationSnapshot
from variables.maths.definitions import role_titles


def contents_of(
    version: NetworkVersion, *, intended_use: str, population: str, review_by: date, citation: str
) -> Contents:
    study, rule = version.study, rule_for(version)
    card = replace(
        evidence_for(version),
        intended_use=intended_use,
        population=population,
        published_on=timezone.localdate(),
        review_by=review_by,
        citation=citation,
        reasons=tuple(
            LinkReason(*link, *grounds)
            for link, grounds in sorted(reasons_of(version).links.items())
        ),
    )
    questions = {name: row.question for name, row in variables_of(version).items() if row.question}
    titles = role_titles(study.category_list)
    return Contents(card, study.language, rule.score, rule.flags, questions, titles)


def evidence_for(version: NetworkVersion) -> ModelCard:
    """The part of the card that the team cannot word."""
    study, tally, tests = version.study, expectations_met(version), patient_tests(version)
    return ModelCard(
        title=study.title,
        version=str(version.number),
        validation=_validation(version),
        expectations_met=tally.met,
        expectations=tally.total,
        tested_on_patients=bool(tests),
        conditions_tested=conditions_tested(tests),
        poor_on_patients=bool(conditions_failed(tests)),
        patient_testing=_patient_testing(study, tests),
        is_simulated=study.is_simulated,
    )


def evidence_differs(version: NetworkVersion, card: ModelCard) -> bool:
    """Whether the version has a verdict, expectations or a test that this card lacks."""
    now = evidence_for(version)
    fields = ("validation", "expectations_met", "expectations")
    return any(getattr(now, name) != getattr(card, name) for name in fields) or (
        now.tested_on_patients and now.patient_testing != card.patient_testing
    )


def with_later_failures(version: NetworkVersion, card: ModelCard) -> ModelCard:
    """A failure reaches the clinic at once. A success waits to be published."""
    if (now := _validation(version)) and now.verdict == "failed":
        card = replace(card, validation=now)
    tests = patient_tests(version)
    if failed := conditions_failed(tests):
        card = replace(
            card,
            tested_on_patients=True,
            conditions_tested=(*card.conditions_tested, *failed),
            poor_on_patients=True,
            patient_testing=_patient_testing(version.study, tests),
        )
    return card


def _validation(version: NetworkVersion) -> Validation | None:
    if (round_ := deciding_round(version)) is None:
        return None
    snapshot = ValidationSnapshot.of(round_)
    verdict = Validation(
        "passed" if snapshot.overall.passed else "failed",
        snapshot.independence.get("people") or len(counted_people(round_)),
        len(snapshot.scenarios),
        independent=snapshot.independence.get("independent"),
    )
    return verdict.with_figures(assessment_of(round_).criteria)


def _patient_testing(study: Study, tests: list[Metrics]) -> str:
    with in_language(study.language):
        sentence = _("%(condition)s: ROC area %(area)s (%(cases)s: %(count)s).")
        return " ".join(
            sentence
            % {
                "condition": f"{result['target']} ({result['state']})",
                "area": number_format(f"{result['auc']:.2f}"),
                "cases": study.nouns["cases"],
                "count": result["n"],
            }
            for result in tests
        )
