"""The variables that go forward, before and after the team confirms them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.models import Outcome, Study
from elicitation.rounds.actions.outcomes import current_outcome
from variables.maths.definitions import USUAL_CARE, Category, Definition
from variables.models import Variable
from variables.queries.results import Result, Standing
from variables.stored import ListedVariable, VariablesOutcome


@dataclass(frozen=True)
class Chosen:
    """The variables that went forward, as they are defined now."""

    outcome: Outcome
    definitions: tuple[Definition, ...]
    rows: dict[str, Variable]  # By name.


def chosen_variables(study: Study) -> Chosen | None:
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
    """By name, unsaved rows that hold only what each key froze."""
    rows = {}
    for name, states_key in states_keys.items():
        pk, meaning, states = states_key.split(".")
        rows[name] = row = Variable(pk=int(pk), meaning_version=int(meaning))
        row.states_aliases = {row.states_digest: [states]}
    return rows


def variables_in(outcome: Outcome) -> Chosen:
    """From the outcome of stage 1 or 2."""
    by_id = Variable.objects.filter(study_id=outcome.study_id).in_bulk()
    listed = [(by_id[v.id], v.category) for v in VariablesOutcome.of(outcome).variables]
    definitions = tuple(row.definition(category) for row, category in listed)
    return Chosen(outcome, definitions, {row.name: row for row, _ in listed})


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


def names_by_key(study: Study) -> dict[str, str]:
    """A variable whose meaning changed was, until then, another variable."""
    return {
        f"{row.pk}.{n}": row.name if n == row.meaning_version else f"{row.name[:170]} (meaning {n})"
        for row in study.variables.order_by("pk")
        for n in range(1, min(row.last_meaning, 1000) + 1)
    }


def sample_name(study: Study, category: Category, otherwise: str) -> str:
    """Before the panel has sorted the variables, only the team's guesses say what they are."""
    row = study.variables.filter(guess=category.value).order_by("pk").first()
    return row.name if row else otherwise
