"""Which of stage 3's answers apply."""

from dataclasses import replace

from elicitation.models import Study
from elicitation.setting_aside import answers_in_use, items_of
from probabilities.items import STAGE, still_applying
from structure.handover import chosen_structure
from variables.handover import unmerged


def _questions(study: Study) -> set[str]:
    if (chosen := chosen_structure(study)) is None:
        return set()
    rows = {row.name: row for row in unmerged(chosen.rows.values())}
    return set(still_applying(replace(chosen, rows=rows), items_of(study, STAGE)))


IN_USE = [answers_in_use(STAGE, _questions)]
