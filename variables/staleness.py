"""Whether the confirmed variables are out of date. `Part.why_stale` states the rule."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from elicitation.models import Study
from elicitation.outcomes import current_outcome
from variables.actions.deciding import going_forward, outcome_data
from variables.results import STAGE, Result, results_of


def why_variables_stale(study: Study, results: Sequence[Result] | None = None) -> str:
    if (outcome := current_outcome(study, STAGE)) is None:
        return ""
    forward = going_forward(study, results_of(study) if results is None else results)
    if outcome.data == outcome_data(forward):
        return ""
    return _("The variables have changed since they were confirmed.")
