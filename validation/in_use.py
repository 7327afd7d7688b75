"""Which of stage 4's answers, scenarios and decision settings apply."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.models import Study
from elicitation.setting_aside import InUse, answers_in_use, items_of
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
    if any(lapsed & rule.variables.keys() for rule in DecisionRule.objects.filter(study=study)):
        yield _("Validation: this sets aside its flags, decision score or local prevalence.")


IN_USE = [answers_in_use("validation", _judgements), InUse(_variables, _warnings)]
