"""Taking a network's variables and links as a study's structure."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.models import NetworkVersion
from elicitation.errors import InputError
from elicitation.models import User
from structure.handover import chosen_structure, confirm_structure, record_choice
from structure.maths.graph import Link
from variables.files.definitions import StartingVariable
from variables.handover import add_variables, confirm_variables, use_own_categories
from variables.maths.definitions import Definition


@transaction.atomic
def adopt_structure(
    *, version: NetworkVersion, definitions: Sequence[Definition], by: User
) -> list[str]:
    """Confirms stages 1 and 2. Returns the variables that stage 2 does not hand on."""
    study, links = version.study, [Link(*link) for link in version.network.links]
    study.lock()
    if study.variables.exists():
        raise InputError(_("This study has variables already. Import the network into a new one."))
    if not links:
        raise InputError(_("This network has no links, so it has no structure to use."))
    reason = _("Taken from version %(number)s of the network.") % {"number": version.number}
    add_variables(
        study=study, variables=[StartingVariable(d, d.category) for d in definitions], by=by
    )
    use_own_categories(study=study, reason=reason, by=by)
    confirm_variables(study=study, by=by)
    record_choice(study=study, keep=links, drop=(), reason=reason, by=by)
    confirm_structure(study=study, by=by)
    chosen = chosen_structure(study)
    return [name for name in version.network.names if not chosen or name not in chosen.rows]
