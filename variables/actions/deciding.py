"""Choosing what goes forward."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.models import Outcome, Study, User
from elicitation.rounds.actions.outcomes import current_overrides, freeze_outcome, override
from variables.handover import unconfirmed_normals
from variables.maths.checks import problems
from variables.maths.definitions import USUAL_CARE, Category
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT
from variables.queries.results import STAGE, Result, Standing, results_of
from variables.stored import (
    ListedVariable,
    VariablesOutcome,
)


@transaction.atomic
def overrule_variable(*, variable: Variable, decision: str, reason: str, by: User) -> None:
    """The decision is a category, `LEAVE_OUT`, or blank for the computed result."""
    if decision not in (*Category, LEAVE_OUT, "") or variable.standing != Standing.LISTED:
        raise InputError(
            _("%(name)s: a listed variable goes forward in one of the four lists, or stays out.")
            % {"name": variable.name}
        )
    variable.study.lock()
    override(
        study=variable.study,
        stage=STAGE,
        key=variable.key,
        label=variable.name,
        decision=decision,
        reason=reason,
        by=by,
    )


@transaction.atomic
def use_own_categories(*, study: Study, reason: str, by: User) -> None:
    """For a team that skips the panel in this stage. Earlier overrides stand."""
    study.lock()
    if not reason.strip():
        raise InputError(_("Give a reason for going on without the panel."))
    overruled = current_overrides(study, STAGE)
    for row in study.variables.filter(standing=Standing.LISTED).exclude(guess="").order_by("pk"):
        if row.key not in overruled:
            overrule_variable(variable=row, decision=row.guess, reason=reason, by=by)


@transaction.atomic
def confirm_variables(*, study: Study, by: User) -> Outcome:
    study.lock()
    refuse_while_suggestions_wait(study)
    forward = going_forward(study, results_of(study))
    if not forward:
        raise InputError(_("No variable goes forward yet. Run a round, or overrule some."))
    faults = [
        f"{row.name}: {fault}"
        for row, category in forward
        for fault in problems(row.definition(category))
    ]
    faults += unconfirmed_normals(row for row, _category in forward)
    if faults:
        raise InputError(*faults)
    for row, _category in forward:
        if row.name == USUAL_CARE:
            row.save()
    data = outcome_data(forward)
    return freeze_outcome(study=study, stage=STAGE, data=data, based_on=None, by=by)


def refuse_while_suggestions_wait(study: Study) -> None:
    if study.variables.filter(standing=Standing.SUGGESTED).exists():
        raise InputError(_("Accept, merge or decline each of the panel's suggestions first."))


def going_forward(study: Study, results: Sequence[Result]) -> list[tuple[Variable, Category]]:
    """Stores nothing, so usual care may be unsaved."""
    forward = {result.variable: result.forward for result in results if result.forward}
    listed = sorted(forward.items(), key=lambda pair: (list(Category).index(pair[1]), pair[0].pk))
    if Category.TREATMENT not in forward.values():
        return listed
    usual = _usual_care(study)
    return [*(pair for pair in listed if pair[0] != usual), (usual, Category.TREATMENT)]


def outcome_data(forward: Sequence[tuple[Variable, Category]]) -> dict[str, Any]:
    """No scores, so that a round which changes only those leaves the later stages standing."""
    listed = [ListedVariable(row.pk, row.key, each) for row, each in forward]
    return VariablesOutcome(listed).as_json()


def _usual_care(study: Study) -> Variable:
    for row in study.variables.all():
        if name_key(row.name) == name_key(USUAL_CARE):
            row.name = USUAL_CARE
            return row
    question = _("Does the patient improve with usual care alone?")
    return Variable(study=study, name=USUAL_CARE, question=question, standing=Standing.COMPARATOR)
