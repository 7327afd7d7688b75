"""How a study's panel would share stage 3."""

from elicitation.models import Panellist, Study
from elicitation.rounds.pace import pooled_seconds
from elicitation.rounds.stage import ACTIVE
from structure.maths.cost import Sharing


def active_panellists(study: Study) -> int:
    return study.panellists.filter(ACTIVE, role=Panellist.Role.PANELLIST).count()


def sharing_for(study: Study) -> Sharing:
    measured = pooled_seconds(study, "probabilities")
    return Sharing(max(active_panellists(study), 1), study.method.probability_quorum, measured)
