"""What stage 1 hands on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from elicitation.models import Outcome, Study
from elicitation.rounds.actions.outcomes import current_outcome
from variables.maths.definitions import Definition
from variables.models import Variable
from variables.stored import (
    VariablesOutcome,
)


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
