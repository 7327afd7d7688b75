"""The variables that go forward, whether they are confirmed, and what the team should do next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.errors import InputError
from elicitation.languages import in_language
from elicitation.maths.categories import Role, StudyCategory
from elicitation.maths.memo import memoised
from elicitation.maths.names import name_key
from elicitation.models import Outcome, Study
from elicitation.registry import Status, Step
from elicitation.rounds.actions.outcomes import current_outcome
from elicitation.rounds.actions.setting_aside import answers_in_use
from variables.maths.definitions import ROLES, USUAL_CARE, Category, Definition, own_name
from variables.models import Variable
from variables.queries.results import STAGE, Standing, VariableResult, results_of
from variables.stored import ListedVariable, VariablesOutcome
from variables.wording import USUAL_CARE_NAME, USUAL_CARE_QUESTION


@dataclass(frozen=True)
class ChosenVariables:
    """The variables that went forward, as they are defined now."""

    outcome: Outcome
    definitions: tuple[Definition, ...]
    rows: dict[str, Variable]  # By name.


def chosen_variables(study: Study) -> ChosenVariables | None:
    outcome = current_outcome(study, "variables")
    return variables_in(outcome) if outcome else None


def unconfirmed_normals(rows: Iterable[Variable]) -> list[str]:
    """A problem for each variable whose normal state is still only a suggestion."""
    problem = _("%(name)s: confirm its normal state, under “Variables and definitions”.")
    return [problem % {"name": row.name} for row in rows if not row.normal_confirmed]


def unmerged(rows: Iterable[Variable]) -> list[Variable]:
    """Later stages' answers about a duplicate do not pass to the variable that stays."""
    return [row for row in rows if row.standing != Variable.Standing.MERGED]


def variables_at(states_keys: Mapping[str, str]) -> dict[str, Variable]:
    """Unsaved variables, by name, that give back the keys under which a round asked them."""
    rows = {}
    for name, states_key in states_keys.items():
        pk, meaning, states = states_key.split(".")
        rows[name] = row = Variable(pk=int(pk), meaning_version=int(meaning))
        row.states_aliases = {row.states_digest: [states]}
    return rows


@memoised
def variables_in(outcome: Outcome) -> ChosenVariables:
    """From the outcome of stage 1 or 2."""
    by_id = Variable.objects.filter(study_id=outcome.study_id).in_bulk()
    listed = [(by_id[v.id], v) for v in VariablesOutcome.of(outcome).variables]
    definitions = tuple(
        replace(row.definition(v.category, v.own_category), is_usual_care=v.is_usual_care)
        for row, v in listed
    )
    return ChosenVariables(outcome, definitions, {row.name: row for row, _ in listed})


def refuse_while_suggestions_wait(study: Study) -> None:
    if study.variables.filter(standing=Standing.SUGGESTED).exists():
        raise InputError(_("Accept, merge or decline each of the panel's suggestions first."))


def going_forward(
    study: Study, results: Sequence[VariableResult]
) -> list[tuple[Variable, StudyCategory]]:
    """Stores nothing, so usual care may be unsaved."""
    categories = study.category_list
    forward = {r.variable: r.lists[r.forward].category for r in results if r.forward}
    listed = sorted(forward.items(), key=lambda pair: (categories.index(pair[1]), pair[0].pk))
    if not (treatments := [each for _row, each in listed if each.role is Role.TREATMENT]):
        return listed
    usual = _usual_care(study)
    own = [each for row, each in listed if row == usual and each in treatments]
    return [*(pair for pair in listed if pair[0] != usual), (usual, [*own, *treatments][0])]


def outcome_data(forward: Sequence[tuple[Variable, StudyCategory]]) -> dict[str, Any]:
    """No scores, so that a round which changes only those leaves the later stages standing."""
    listed = [
        ListedVariable(row.pk, row.key, ROLES[each.role], own_name(each), _has_own_name(row, each))
        for row, each in forward
    ]
    return VariablesOutcome(listed).as_json()


def _has_own_name(row: Variable, category: StudyCategory) -> bool:
    """Whether it is usual care, under a name that the study chose."""
    return category.role is Role.TREATMENT and USUAL_CARE != row.name == usual_care_name(row.study)


def usual_care_name(study: Study) -> str:
    """The study's own, or the standard name that a variable already has, or else the panel's."""
    if study.usual_care:
        return study.usual_care
    names = []
    for language in (study.language, *dict(settings.LANGUAGES)):
        with in_language(language):
            names.append(str(USUAL_CARE_NAME))
    taken = set(map(name_key, study.variables.values_list("name", flat=True)))
    return next((name for name in names if name_key(name) in taken), names[0])


def _usual_care(study: Study) -> Variable:
    name = usual_care_name(study)
    for row in study.variables.all():
        if name_key(row.name) == name_key(name):
            row.name = name
            return row
    is_clinical = not (study.cases or study.usual_care)
    with in_language(study.language):
        question = str(USUAL_CARE_QUESTION) if is_clinical else ""
    return Variable(study=study, name=name, question=question, standing=Standing.COMPARATOR)


def names_by_key(study: Study) -> dict[str, str]:
    """A name for every key. Each earlier meaning of a variable is named as a separate one."""
    return {
        f"{row.pk}.{n}": row.name if n == row.meaning_version else f"{row.name[:170]} (meaning {n})"
        for row in study.variables.order_by("pk")
        for n in range(1, min(row.last_meaning, 1000) + 1)
    }


def sample_name(study: Study, category: Category, otherwise: str) -> str:
    """Before the panel has sorted the variables, only the team's guesses say what they are."""
    keys = [each.key for each in study.category_list if ROLES[each.role] is category]
    row = study.variables.filter(guess__in=keys).order_by("pk").first()
    return row.name if row else otherwise


def variable_keys(study: Study) -> set[str]:
    return {row.key for row in study.variables.all()}


IN_USE = [answers_in_use(STAGE, variable_keys)]


def why_variables_stale(study: Study, results: Sequence[VariableResult] | None = None) -> str:
    if (outcome := current_outcome(study, STAGE)) is None:
        return ""
    forward = going_forward(study, results_of(study) if results is None else results)
    # An imported folder may have no usual care, which is saved only when the team confirms.
    if outcome.data == outcome_data([(row, category) for row, category in forward if row.pk]):
        return ""
    return _("The variables have changed since they were confirmed.")


def stage_status(study: Study, first_round: Step) -> Status:
    results, outcome = results_of(study), current_outcome(study, STAGE)
    listing, deciding = (reverse(f"variables:{p}", args=[study.pk]) for p in ("list", "decide"))
    if not results:
        step = Step(
            _("Type or upload the starting variables."), _("Add variables"), listing, edits=True
        )
        return Status(_("No variables yet."), step)
    count = len(results)
    summary = ngettext("%(count)s variable.", "%(count)s variables.", count) % {"count": count}
    stale = bool(why_variables_stale(study, results))
    if study.variables.filter(standing=Standing.SUGGESTED).exists():
        text = _("Decide on the panel's suggestions, then confirm what goes forward.")
    elif outcome and not stale:
        return Status(_confirmed(VariablesOutcome.of(outcome), results), done=True)
    elif outcome:
        text = _("What would go forward has changed, and is not confirmed yet.")
    elif any(result.status or result.override for result in results):
        text = _("Merge any duplicates, then run a further round or confirm what goes forward.")
    else:
        return Status(summary, first_round)
    step = Step(text, _("Tidy and confirm"), deciding, edits=True)
    return Status(summary, step, stale=stale)


def _confirmed(outcome: VariablesOutcome, results: list[VariableResult]) -> str:
    summary = _("Variables going forward: %(count)s.") % {"count": len(outcome.variables)}
    if unasked := sum(not (result.status or result.override) for result in results):
        summary += " " + _("Not yet put to the panel: %(count)s.") % {"count": unasked}
    return summary
