"""Which of stage 3's answers apply, and whether they are out of date."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.models import Round, Study
from elicitation.rounds.actions.setting_aside import answers_in_use, items_of
from probabilities.handover import finished_rounds
from probabilities.queries.items import STAGE, still_applying
from probabilities.queries.next_round import never_asked
from probabilities.queries.planner import Planner
from probabilities.queries.snapshot import rows_of
from structure.handover import chosen_structure, why_structure_stale
from variables.handover import unmerged


def _questions(study: Study) -> set[str]:
    if (chosen := chosen_structure(study)) is None:
        return set()
    rows = {row.name: row for row in unmerged(chosen.rows.values())}
    return set(still_applying(replace(chosen, rows=rows), items_of(study, STAGE)))


IN_USE = [answers_in_use(STAGE, _questions)]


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
