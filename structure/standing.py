"""What the study page says about stage 2."""

from django.urls import reverse
from django.utils.translation import gettext as _

from elicitation.models import Outcome, Study
from elicitation.outcomes import current_outcome, is_stale
from elicitation.registry import Status, Step
from elicitation.rounds.stage import Stage
from structure.proposal import Proposal, proposal_for
from structure.staleness import why_structure_stale


def standing_of(stage: Stage, study: Study) -> Status:
    if current_outcome(study, "variables") is None:
        return Status(_("Starts when the variables are confirmed."))
    proposal, outcome = proposal_for(study), current_outcome(study, stage.key)
    url = reverse("structure:links", args=[study.pk])
    pages = ((_("Links and drawing"), url),)
    why = why_structure_stale(study, proposal)
    if is_confirmed(proposal, outcome):
        summary = f"{why or _('Confirmed.')} {_size(proposal)}"
        return Status(summary, done=not why, stale=bool(why), pages=pages)
    # Links that were confirmed without being scored need no round when one of them changes.
    if proposal.never_asked and (outcome is None or is_stale(outcome)):
        summary = _("Links to score: %(count)s.") % {"count": proposal.never_asked}
        step = stage.new_round_step(study, _("Ask the panel to score the links."))
    else:
        summary = _size(proposal)
        step = Step(_advice(proposal, outcome), _("Review the links"), url)
    return Status(f"{why} {summary}".strip(), step, stale=bool(why), pages=pages)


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
