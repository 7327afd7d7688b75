"""The team's decisions on suggestions, on duplicates, and on which variables go forward."""

from collections import defaultdict
from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.models import Outcome, Round, Study, User
from elicitation.models.round import State
from elicitation.rounds.actions.outcomes import current_overrides, freeze_outcome, override
from elicitation.rounds.queries.responses import counted
from variables.maths.checks import problems
from variables.maths.definitions import ROLES, category_for
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT, SUGGESTION_LIMITS, category_keys, is_suggestion
from variables.queries.outcome import (
    going_forward,
    outcome_data,
    refuse_while_suggestions_wait,
    unconfirmed_normals,
    usual_care_name,
)
from variables.queries.results import STAGE, Standing, results_of
from variables.stored import VariablesContext, VariablesSnapshot


@transaction.atomic
def overrule_variable(*, variable: Variable, decision: str, reason: str, by: User) -> None:
    """The decision is a category's key, `LEAVE_OUT`, or blank for the computed result."""
    variable.study.lock()
    variable.study.refresh_from_db(fields=["categories"])
    if (
        decision not in (*category_keys(variable.study), LEAVE_OUT, "")
        or variable.standing != Standing.LISTED
    ):
        raise InputError(
            _("%(name)s: a listed variable goes forward in one of the lists, or stays out.")
            % {"name": variable.name}
        )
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
        for fault in problems(row.definition(ROLES[category.role]))
    ]
    faults += unconfirmed_normals(row for row, _category in forward)
    if faults:
        raise InputError(*faults)
    usual_care = usual_care_name(study)
    for row, _category in forward:
        if row.name == usual_care:
            row.save()
    data = outcome_data(forward)
    return freeze_outcome(study=study, stage=STAGE, data=data, based_on=None, by=by)


def confirm_imported_variables(
    study: Study, wanted: Mapping[str, str], reason: str, by: User
) -> Outcome:
    """Sends exactly these forward, overruling the rounds where they say otherwise.

    `wanted` gives each name its `Definition.category_code`.
    """
    placed = {name_key(n): category_for(study.category_list, code) for n, code in wanted.items()}
    for result in results_of(study):
        category = placed.get(name_key(result.variable.name))
        if (key := category.key if category else None) != result.forward:
            decision = key or LEAVE_OUT
            overrule_variable(variable=result.variable, decision=decision, reason=reason, by=by)
    # `going_forward` may add usual care, respell it, or move it to the treatments.
    rows = ((row, name_key(row.name)) for row, _category in going_forward(study, results_of(study)))
    data = outcome_data([(row, placed[name]) for row, name in rows if name in placed])
    return freeze_outcome(study=study, stage=STAGE, data=data, based_on=None, by=by)


@transaction.atomic
def gather_suggestions(round_: Round) -> dict[str, str]:
    """Each suggested `name_key`, with its `Variable.key`. One name makes one variable."""
    study = round_.study
    study.lock()
    alike = defaultdict(list)
    for response in counted(round_):
        if is_suggestion(response.key) and response.is_answered:
            alike[name_key(response.value["name"])].append(response.value)
    rows = {name_key(row.name): row for row in study.variables.all()}
    # Sorted by name, with the fullest wording, so that ids and text do not reveal who suggested.
    for name in sorted(alike.keys() - rows.keys()):
        texts = {
            field: max(sorted(value[field] for value in alike[name]), key=len)
            for field in SUGGESTION_LIMITS
        }
        rows[name] = study.variables.create(standing=Standing.SUGGESTED, **texts)
    return {name: rows[name].key for name in sorted(alike)}


@transaction.atomic
def decide_suggestion(*, variable: Variable, accept: bool, by: User) -> None:
    _lock(variable)
    if variable.standing not in (Standing.SUGGESTED, Standing.DECLINED):
        raise _refusal(variable, _("it is not a suggestion that waits for a decision."))
    variable.standing = Standing.LISTED if accept else Standing.DECLINED
    variable.save(update_fields=["standing"])
    verb = "Accepted" if accept else "Declined"
    record(variable.study, by, f"{verb} the suggestion {variable.name}")


@transaction.atomic
def merge_variables(*, duplicate: Variable, into: Variable, by: User) -> None:
    _lock(duplicate, into)
    if duplicate == into:
        raise _refusal(duplicate, _("choose another variable to merge it into."))
    if duplicate.standing not in (Standing.LISTED, Standing.SUGGESTED):
        raise _refusal(duplicate, _("only a listed variable or a suggestion can be merged."))
    if into.standing != Standing.LISTED or into.study_id != duplicate.study_id:
        raise _refusal(into, _("the variable that stays must be listed, or accepted first."))
    duplicate.standing, duplicate.merged_into = Standing.MERGED, into
    duplicate.save(update_fields=["standing", "merged_into"])
    record(duplicate.study, by, f"Merged {duplicate.name} into {into.name}")


@transaction.atomic
def undo_merge(*, duplicate: Variable, by: User) -> None:
    _lock(duplicate)
    if duplicate.standing != Standing.MERGED:
        raise _refusal(duplicate, _("it is not merged."))
    rounds = duplicate.study.rounds.filter(stage=STAGE).exclude(state=State.CANCELLED)
    # Agreement that came from the merge would otherwise outlive it.
    if any(
        duplicate.pk in (VariablesContext.of(r).fixed_by_merge or ()) for r in rounds if r.context
    ):
        raise _refusal(duplicate, _("a later round took the merged variable as agreed."))
    duplicate.standing = Standing.SUGGESTED if _only_suggested(duplicate) else Standing.LISTED
    duplicate.merged_into = None
    duplicate.save(update_fields=["standing", "merged_into"])
    record(duplicate.study, by, f"Undid the merge of {duplicate.name}")


def _only_suggested(variable: Variable) -> bool:
    rounds = variable.study.rounds.filter(stage=STAGE)
    if rounds.filter(items__key=variable.key).exists() or variable.duplicates.exists():
        return False
    snapshots = map(VariablesSnapshot.of, rounds.filter(snapshot__isnull=False))
    return any(variable.key in each.suggestions.values() for each in snapshots)


def _lock(*variables: Variable) -> None:
    variables[0].study.lock()
    for variable in variables:
        variable.refresh_from_db()


def _refusal(variable: Variable, cause: str) -> InputError:
    return InputError(f"{variable.name}: {cause}")
