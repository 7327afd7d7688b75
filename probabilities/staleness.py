"""Whether stage 3's answers are out of date. `Part.why_stale` states the rule."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.models import Round, Study
from probabilities.handover import finished_rounds
from probabilities.items import still_applying
from probabilities.planning import never_asked
from probabilities.sharing.planner import Planner
from probabilities.snapshot import rows_of
from structure.handover import chosen_structure
from structure.staleness import why_structure_stale


def why_answers_stale(study: Study, planner: Planner) -> str:
    if not finished_rounds(study).exists():
        return ""
    if why := why_structure_stale(study):
        return why
    if (chosen := chosen_structure(study)) and never_asked(study, chosen, planner):
        return _("The network needs questions that the panel has not been asked.")
    return ""


def why_round_stale(round_: Round) -> str:
    if why := why_structure_stale(round_.study):
        return why
    if not (count := len(lapsed_keys(round_))):
        return ""
    return ngettext(
        "The variables or links have changed, so %(count)s of these questions no longer applies.",
        "The variables or links have changed, so %(count)s of these questions no longer apply.",
        count,
    ) % {"count": count}


def lapsed_keys(round_: Round) -> set[str]:
    """The questions in a round's results that the confirmed structure does not have."""
    chosen = chosen_structure(round_.study)
    applying = still_applying(chosen, round_.items.all()) if chosen else {}
    return {row.key for row in rows_of(round_)} - applying.keys()
