"""What later apps may use of the study's networks."""

from bnbuild.actions.revising import store_revision
from bnbuild.actions.versions import build_version, store_network
from bnbuild.maths.kept import flat_network
from bnbuild.models import NetworkVersion, current_network
from bnbuild.navigation import SECTION as NETWORK_SECTION
from bnbuild.navigation import has_versions, version_shown
from bnbuild.queries.asked import asked_rows
from bnbuild.queries.inputs import why_version_stale
from bnbuild.queries.planner import kept as kept_variables
from bnbuild.queries.planner import published as settled_by_figures
from bnbuild.queries.reasons import reasons_of, variables_of
from bnbuild.queries.sources import patients_behind
from elicitation.api.operations import STUDY

__all__ = [
    "NETWORK",
    "NETWORK_SECTION",
    "NetworkVersion",
    "asked_rows",
    "build_version",
    "current_network",
    "flat_network",
    "has_versions",
    "kept_variables",
    "patients_behind",
    "reasons_of",
    "settled_by_figures",
    "store_network",
    "store_revision",
    "variables_of",
    "version_shown",
    "why_version_stale",
]

NETWORK = STUDY + "networks/<int:number>/"  # A version's address in the API.
