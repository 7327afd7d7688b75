"""The team's decisions on the structure."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.maths.names import Names
from elicitation.models import Outcome, Study, User
from elicitation.rounds.actions.outcomes import freeze_outcome, override
from structure.maths.graph import Link
from structure.queries.cells import STAGE
from structure.queries.proposal import DROP, KEEP, Proposal, proposal_for, with_trial_links
from structure.queries.workshop import with_votes, workshop_under_way


@transaction.atomic
def decide_link(
    *, study: Study, cause: str, effect: str, decision: str, reason: str, by: User
) -> None:
    """Keep or drop the link between two named variables, in the grids or outside them.

    A blank decision goes back to the panel's result. Only keeping can be refused for what it
    does to the structure, so that the team can always undo its way out of a problem.
    """
    study.lock()
    before = proposal_for(study)
    link = _named_link(before, cause, effect)
    label = " → ".join(link)
    if decision not in (KEEP, DROP, ""):
        raise InputError(_("%(link)s: choose whether to keep or drop it.") % {"link": label})
    key = before.key_of(link)
    override(
        study=study, stage=STAGE, key=key, label=label, decision=decision, reason=reason, by=by
    )
    caused = [problem for problem in proposal_for(study).problems if problem not in before.problems]
    if decision == KEEP and caused:
        raise InputError(*(f"{label}: {problem}" for problem in caused))


@transaction.atomic
def record_choice(
    *, study: Study, keep: Collection[Link], drop: Collection[Link], reason: str, by: User
) -> None:
    """Several decisions with one reason, all or none. The room's votes so far count."""
    study.lock()
    trial = with_trial_links(with_votes(proposal_for(study), workshop_under_way(study)), keep, drop)
    if not trial.trial:
        raise InputError(_("There is no change to record. Add or drop a link first."))
    if trial.problems:
        raise InputError(*trial.problems)
    for link, wanted in sorted(trial.trial.items()):
        key, label, decision = trial.key_of(link), " → ".join(link), KEEP if wanted else DROP
        override(
            study=study, stage=STAGE, key=key, label=label, decision=decision, reason=reason, by=by
        )


@transaction.atomic
def confirm_structure(*, study: Study, by: User) -> Outcome:
    study.lock()
    proposal = proposal_for(study)
    if proposal.problems:
        raise InputError(*proposal.problems)
    based_on = proposal.chosen.outcome
    return freeze_outcome(study=study, stage=STAGE, data=proposal.data, based_on=based_on, by=by)


def _named_link(proposal: Proposal, cause: str, effect: str) -> Link:
    names = Names(proposal.chosen.rows, "confirmed variable")
    ends = ((_("From"), cause), (_("To"), effect))
    if unknown := [f"{end}: {names.unknown(typed)}" for end, typed in ends if typed not in names]:
        raise InputError(*unknown)
    link = Link(names[cause], names[effect])
    if link.cause == link.effect:
        raise InputError(_("A link from “%(name)s” to itself is a cycle.") % {"name": link.cause})
    return link
