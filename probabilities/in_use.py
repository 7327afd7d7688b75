"""Which of stage 3's answers apply."""

from elicitation.models import Study
from elicitation.setting_aside import items_of, register_answers
from probabilities.items import STAGE, still_applying
from structure.handover import chosen_structure


def _questions(study: Study) -> set[str]:
    chosen = chosen_structure(study)
    return set(still_applying(chosen, items_of(study, STAGE))) if chosen else set()


register_answers(STAGE, _questions)
