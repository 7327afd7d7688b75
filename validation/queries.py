"""Which of stage 4's answers and settings apply, and whether a result is out of date."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bnbuild.handover import current_network, why_version_stale
from elicitation.documents.blocks import Block, Paragraph
from elicitation.models import Study
from elicitation.rounds.actions.setting_aside import InUse, answers_in_use, items_of
from validation.models import DecisionRule
from variables.handover import unmerged


def _variables(study: Study) -> set[str]:
    return {key for row in unmerged(study.variables.all()) for key in row.states_keys}


def _judgements(study: Study) -> set[str]:
    """A variable of a network from a file is keyed by a hash, and the study cannot redefine it."""
    scenarios, variables = {each.key for each in study.scenarios.all()}, _variables(study)
    return {
        key
        for key in items_of(study, "validation").values_list("key", flat=True)
        for scenario, variable in [key.split(":")]
        if scenario in scenarios and (variable in variables or "." not in variable)
    }


def _warnings(study: Study, lapsed: set[str]) -> Iterator[str]:
    findings = study.scenarios.values_list("findings", flat=True)
    if count := sum(any(finding["key"] in lapsed for finding in each) for each in findings):
        yield ngettext(
            "Validation: %(count)s scenario will need a new finding.",
            "Validation: %(count)s scenarios will need a new finding.",
            count,
        ) % {"count": count}
    parts = study.expectations.values_list("target", "findings")
    if count := sum(any(p["key"] in lapsed for p in (target, *given)) for target, given in parts):
        yield ngettext(
            "Validation: %(count)s expectation will need editing.",
            "Validation: %(count)s expectations will need editing.",
            count,
        ) % {"count": count}
    if any(lapsed & rule.variables.keys() for rule in DecisionRule.objects.filter(study=study)):
        yield _("Validation: this sets aside its flags, decision score or local prevalence.")


IN_USE = [answers_in_use("validation", _judgements), InUse(_variables, _warnings)]


def why_stale_on(study: Study, number: int) -> str:
    """Why a result from this version of the network is out of date, or blank if it is not."""
    return why_version_stale(study.networks.defer("fits", "uncertainty").get(number=number))


def why_analyses_stale(study: Study) -> str:
    """Accepting an analysis makes a new version, which does not put the analysis out of date."""
    tested = set(study.analyses.filter(result__isnull=False).values_list("version", flat=True))
    if not tested or (current := current_network(study)) is None:
        return ""
    if tested & {version.pk for version in current.lineage}:
        return why_version_stale(current)
    return why_version_stale(study.networks.filter(pk__in=tested).latest("number"))


def stale_note(study: Study, number: int) -> Iterator[Block]:
    """A paragraph for the report, if results from this version are out of date."""
    if why := why_stale_on(study, number):
        yield Paragraph(f"These results are out of date. {why}")
