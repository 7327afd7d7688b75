"""Whether the answers so far are enough to build the network, in counts alone."""

from django.utils.translation import gettext as _

from elicitation.models import Round
from probabilities.handover import finished_rounds, latest_answers
from probabilities.items import chosen_in
from probabilities.sharing.planner import Planner


def coverage(round_: Round, planner: Planner) -> str:
    chosen, study = chosen_in(round_), round_.study
    answers = latest_answers([*finished_rounds(study), round_], chosen)
    missing = planner.missing(study, chosen, answers)
    verdict = (
        _("The network is not determined yet.") if missing else _("The network is determined.")
    )
    figures = _(
        "Questions with an answer that counts: %(answered)s. "
        "Questions that the network still needs: %(missing)s."
    ) % {"answered": len({answer.question for answer in answers}), "missing": len(missing)}
    return f"{verdict} {figures}"
