"""Where stage 2 stands: what to do next, what is out of date, and which answers apply."""

from django.urls import reverse
from django.utils.translation import gettext as _

from elicitation.maths.memo import memoised
from elicitation.models import Outcome, Study
from elicitation.registry import Status, Step
from elicitation.rounds.actions.outcomes import current_outcome, is_stale
from elicitation.rounds.actions.setting_aside import answers_in_use, items_of
from elicitation.rounds.stage import Stage
from structure.queries.cells import STAGE
from structure.queries.proposal import Proposal, proposal_for
from structure.stored import StructureOutcome
from variables.handover import unmerged, why_variables_stale


def _cells(study: Study) -> set[str]:
    variables = {row.key for row in unmerged(study.variables.all())}
    asked = items_of(study, STAGE).values_list("key", flat=True)
    return {key for key in asked if variables.issuperset(key.split("_"))}


IN_USE = [answers_in_use(STAGE, _cells)]


@memoised
def why_structure_stale(study: Study) -> str:
    """Nothing later is made from the links' scores, so a change to those alone does not count."""
    outcome = current_outcome(study, STAGE)
    if outcome is None or outcome.based_on_id is None:
        return ""
    if why := why_variables_stale(study):
        return why
    if is_stale(outcome):
        return _("The variables have changed since the structure was confirmed.")
    proposal = proposal_for(study)
    rows = proposal.chosen.rows
    links = {(rows[link.cause].pk, rows[link.effect].pk) for link in proposal.selection.links}
    if links != {(link.cause, link.effect) for link in StructureOutcome.of(outcome).links}:
        return _("The links have changed since they were confirmed.")
    return ""


def stage_status(stage: Stage, study: Study) -> Status:
    if current_outcome(study, "variables") is None:
        return Status(_("Starts when the variables are confirmed."))
    proposal, outcome = proposal_for(study), current_outcome(study, stage.key)
    url = reverse("structure:links", args=[study.pk])
    why = why_structure_stale(study)
    if is_confirmed(proposal, outcome):
        summary = f"{why or _('Confirmed.')} {_size(proposal)}"
        return Status(summary, done=not why, stale=bool(why))
    # Links that were confirmed without being scored need no round when one of them changes.
    if proposal.never_asked and (outcome is None or is_stale(outcome)):
        summary = _("Links to score: %(count)s.") % {"count": proposal.never_asked}
        step = stage.new_round_step(study, _("Ask the panel to score the links."))
    else:
        summary = _size(proposal)
        step = Step(_advice(proposal, outcome), _("Review the links"), url)
    return Status(f"{why} {summary}".strip(), step, stale=bool(why))


def is_confirmed(proposal: Proposal, outcome: Outcome | None) -> bool:
    """Whether the structure in force is the one that would go forward now."""
    if outcome is None or proposal.problems:
        return False
    return not is_stale(outcome) and outcome.data == proposal.data


def _size(proposal: Proposal) -> str:
    selection = proposal.selection
    variables = len(proposal.chosen.rows) - len(selection.discarded)
    facts = {"links": len(selection.links), "variables": variables}
    if proposal.network_links <= facts["links"]:
        return _("Links: %(links)s. Variables: %(variables)s.") % facts
    return _(
        "Links: %(links)s (%(all)s with those that treatments inherit from usual care). "
        "Variables: %(variables)s."
    ) % (facts | {"all": proposal.network_links})


def _advice(proposal: Proposal, outcome: Outcome | None) -> str:
    if proposal.problems:
        return proposal.problems[0]
    if outcome:
        return _("Check what has changed, and confirm the structure again.")
    if proposal.open_cells:
        return _(
            "Links still open: %(count)s. Run a further round on them, or decide them and "
            "confirm the structure."
        ) % {"count": len(proposal.open_cells)}
    return _("Check the links, and confirm the structure.")
