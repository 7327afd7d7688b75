"""Suggestions and duplicates."""

from collections import defaultdict

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.models import Round, User
from elicitation.models.round import State
from elicitation.rounds.queries.responses import counted
from variables.models import Variable
from variables.queries.answers import SUGGESTION_LIMITS, is_suggestion
from variables.queries.results import STAGE, Standing
from variables.stored import VariablesContext, VariablesSnapshot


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
    # Alphabetical, and the fullest wording, so that neither ids nor text follow the people.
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
