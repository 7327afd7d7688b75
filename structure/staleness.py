"""Whether the confirmed structure is out of date. `Part.why_stale` states the rule."""

from django.utils.translation import gettext as _

from elicitation.models import Study
from elicitation.outcomes import current_outcome, is_stale
from structure.cells import STAGE
from structure.proposal import Proposal, proposal_for
from structure.stored import StructureOutcome
from variables.staleness import why_variables_stale


def why_structure_stale(study: Study, proposal: Proposal | None = None) -> str:
    """Nothing later is made from the links' scores, so a change to those alone does not count."""
    outcome = current_outcome(study, STAGE)
    if outcome is None or outcome.based_on_id is None:
        return ""
    if why := why_variables_stale(study):
        return why
    if is_stale(outcome):
        return _("The variables have changed since the structure was confirmed.")
    proposal = proposal or proposal_for(study)
    rows = proposal.chosen.rows
    links = {(rows[link.cause].pk, rows[link.effect].pk) for link in proposal.selection.links}
    if links != {(link.cause, link.effect) for link in StructureOutcome.of(outcome).links}:
        return _("The links have changed since they were confirmed.")
    return ""
