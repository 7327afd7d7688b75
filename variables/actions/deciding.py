"""Choosing what goes forward."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Outcome, Study, User
from elicitation.rounds.actions.outcomes import current_overrides, freeze_outcome, override
from variables.maths.checks import problems
from variables.maths.definitions import USUAL_CARE, Category
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT
from variables.queries.outcome import (
    going_forward,
    outcome_data,
    refuse_while_suggestions_wait,
    unconfirmed_normals,
)
from variables.queries.results import STAGE, Standing, results_of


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


def adopt_variables(study: Study, wanted: Mapping[str, Category], reason: str, by: User) -> Outcome:
    """Sends exactly these forward, overruling the rounds where they say otherwise."""
    for result in results_of(study):
        if (category := wanted.get(result.variable.name)) != result.forward:
            decision = category or LEAVE_OUT
            overrule_variable(variable=result.variable, decision=decision, reason=reason, by=by)
    forward = [pair for pair in going_forward(study, results_of(study)) if pair[0].name in wanted]
    data = outcome_data(forward)
    return freeze_outcome(study=study, stage=STAGE, data=data, based_on=None, by=by)
