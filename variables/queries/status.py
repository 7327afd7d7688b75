"""Where stage 1 stands: what to do next, what is out of date, and which answers apply."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.models import Study
from elicitation.registry import Status, Step
from elicitation.rounds.actions.outcomes import current_outcome
from elicitation.rounds.actions.setting_aside import answers_in_use
from variables.queries.outcome import going_forward, outcome_data
from variables.queries.results import STAGE, Result, Standing, results_of
from variables.stored import VariablesOutcome


def variable_keys(study: Study) -> set[str]:
    return {row.key for row in study.variables.all()}


IN_USE = [answers_in_use(STAGE, variable_keys)]


def why_variables_stale(study: Study, results: Sequence[Result] | None = None) -> str:
    if (outcome := current_outcome(study, STAGE)) is None:
        return ""
    forward = going_forward(study, results_of(study) if results is None else results)
    if outcome.data == outcome_data(forward):
        return ""
    return _("The variables have changed since they were confirmed.")


def standing_of(study: Study, first_round: Step) -> Status:
    results, outcome = results_of(study), current_outcome(study, STAGE)
    listing, deciding = (reverse(f"variables:{p}", args=[study.pk]) for p in ("list", "decide"))
    if not results:
        step = Step(
            _("Type or upload the starting variables."), _("Add variables"), listing, edits=True
        )
        return Status(_("No variables yet."), step)
    pages = ((_("Variables and definitions"), listing), (_("What goes forward"), deciding))
    count = len(results)
    summary = ngettext("%(count)s variable.", "%(count)s variables.", count) % {"count": count}
    stale = bool(why_variables_stale(study, results))
    if study.variables.filter(standing=Standing.SUGGESTED).exists():
        text = _("Decide on the panel's suggestions, then confirm what goes forward.")
    elif outcome and not stale:
        return Status(_confirmed(VariablesOutcome.of(outcome), results), done=True, pages=pages)
    elif outcome:
        text = _("What would go forward has changed, and is not confirmed yet.")
    elif any(result.status or result.override for result in results):
        text = _("Merge any duplicates, then run a further round or confirm what goes forward.")
    else:
        return Status(summary, first_round, pages=pages)
    step = Step(text, _("Tidy and confirm"), deciding, edits=True)
    return Status(summary, step, stale=stale, pages=pages)


def _confirmed(outcome: VariablesOutcome, results: list[Result]) -> str:
    summary = _("Variables going forward: %(count)s.") % {"count": len(outcome.variables)}
    if unasked := sum(not (result.status or result.override) for result in results):
        summary += " " + _("Not yet put to the panel: %(count)s.") % {"count": unasked}
    return summary
