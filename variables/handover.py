"""All that later apps may read or change in stage 1's database."""

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Transfer
from elicitation.models import Panellist, Study, User
from elicitation.models.ids import Ids
from elicitation.rounds.stage import ACTIVE
from elicitation.rounds.workshops.stage import Term, WorkshopStage
from variables.actions.decisions import (
    confirm_imported_variables,
    confirm_variables,
    overrule_variable,
    use_own_categories,
)
from variables.actions.definitions import add_variables, change_variable
from variables.forms import GroundsForm
from variables.models import Variable
from variables.queries.grounds import grounds_by_key, grounds_by_name
from variables.queries.outcome import (
    ChosenVariables,
    chosen_variables,
    names_by_key,
    sample_name,
    unconfirmed_normals,
    unmerged,
    variables_at,
    variables_in,
    why_variables_stale,
)

__all__ = [
    "ChosenVariables",
    "GroundsForm",
    "OnVariables",
    "StageOnVariables",
    "Variable",
    "add_variables",
    "change_variable",
    "chosen_variables",
    "confirm_imported_variables",
    "confirm_variables",
    "grounds_by_key",
    "grounds_by_name",
    "names_by_key",
    "overrule_variable",
    "sample_name",
    "unconfirmed_normals",
    "unmerged",
    "use_own_categories",
    "variables_at",
    "variables_in",
    "why_variables_stale",
]


class StageOnVariables(WorkshopStage):
    """A stage whose workshop can show and reword the variables' definitions."""

    def terms(self, study: Study) -> dict[int, Term]:
        return {row.pk: Term(row.pk, row.name, row.question) for row in study.variables.all()}

    def clarify(self, *, study: Study, term_id: int, definition: str, by: User) -> None:
        variable = study.variables.filter(pk=term_id).first()
        if variable is None:
            raise InputError(_("That variable is not in this study."))
        if not definition.strip():
            raise InputError(_("%(name)s: type its definition.") % {"name": variable.name})
        change_variable(variable=variable, by=by, question=" ".join(definition.split()))

    def likely_voters(self, study: Study) -> int:
        return max(1, Panellist.objects.filter(ACTIVE, study=study, role__in=self.roles).count())


class OnVariables(Transfer):
    """Exports and imports a stage whose workshop refers to variables."""

    def term(self, term_id: int, ids: Ids) -> int:
        return ids.mention(Variable, term_id)
