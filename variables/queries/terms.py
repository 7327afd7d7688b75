"""Definitions as a workshop sees them, in any stage that asks about variables."""

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Panellist, Study, User
from elicitation.rounds.stage import ACTIVE
from elicitation.rounds.workshops.stage import Term, WorkshopStage
from variables.actions.defining import change_variable


class StageOnVariables(WorkshopStage):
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
