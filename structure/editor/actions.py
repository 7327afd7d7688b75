"""Trying the editor's changes, and saving them as the team's decisions."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.names import Names
from elicitation.models import Study, User
from structure.actions import record_choice
from structure.editor.edits import Edits, NewVariable
from structure.files.pasted import read_pasted_links
from structure.maths.graph import CyclicLinks, Structure
from structure.queries.proposal import Proposal, proposal_for, with_trial_links
from variables.files.definitions import StartingVariable
from variables.handover import (
    Variable,
    add_variables,
    confirm_variables,
    overrule_variable,
    why_variables_stale,
)
from variables.maths.definitions import Category, Definition


@transaction.atomic
def try_edits(
    *, study: Study, edits: Edits, pasted: str | None, by: User
) -> tuple[Edits, Proposal]:
    """The edits with any pasted links, and what they would give. Nothing is stored."""
    _add(study, edits.variables, _("Tried in the editor."), by)
    before = proposal_for(study)
    _check_names(before, [name for link in edits.keep + edits.drop for name in link])
    if pasted is not None:
        links = read_pasted_links(pasted, Names(before.chosen.rows, "confirmed variable"))
        new = set(links) - set(before.selection.links)
        keep, drop = sorted(new.union(edits.keep)), sorted(set(edits.drop) - set(links))
        edits = replace(edits, keep=keep, drop=drop)
    trial = with_trial_links(before, edits.keep, edits.drop)
    try:
        Structure(trial.chosen.definitions, trial.selection.links)
    except CyclicLinks as cycle:
        if set(cycle.links) & set(edits.keep):  # One that was there already can still be mended.
            raise
    transaction.set_rollback(True)
    return edits, trial


@transaction.atomic
def save_edits(*, study: Study, edits: Edits, reason: str, by: User) -> None:
    """All or none. Moving variables decides nothing, so it needs no reason."""
    study.lock()
    if (edits.variables or edits.keep or edits.drop) and not reason.strip():
        raise InputError(_("Give a reason for these changes."))
    _add(study, edits.variables, reason, by)
    proposal = proposal_for(study)
    _check_names(proposal, [name for link in edits.keep + edits.drop for name in link])
    if edits.keep or edits.drop:
        record_choice(study=study, keep=edits.keep, drop=edits.drop, reason=reason, by=by)
    moved = []
    for name, row in proposal.chosen.rows.items():
        if (position := list(edits.positions.get(name, row.position))) != row.position:
            row.position = position
            moved.append(row)
    if moved:
        Variable.objects.bulk_update(moved, ["position"])
        record(study, by, "Arranged the variables in the structure editor")


def _add(study: Study, variables: Sequence[NewVariable], reason: str, by: User) -> None:
    if not variables:
        return
    if why_variables_stale(study):  # Confirming the new ones would confirm those changes unseen.
        raise InputError(_("The variables have changed. Confirm them before you add one here."))
    starting = [
        StartingVariable(Definition(new.name, Category.RISK, question=new.question), None)
        for new in variables
    ]
    rows = add_variables(study=study, variables=starting, by=by)
    for row, new in zip(rows, variables, strict=True):
        overrule_variable(variable=row, decision=new.category, reason=reason, by=by)
    confirm_variables(study=study, by=by)


def _check_names(proposal: Proposal, names: Iterable[str]) -> None:
    problem = _("“%(name)s” is not a confirmed variable any more. Undo its links, or reload.")
    if unknown := sorted(set(names) - proposal.chosen.rows.keys()):
        raise InputError(*(problem % {"name": name} for name in unknown))
