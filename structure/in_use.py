"""Which of stage 2's answers apply."""

from elicitation.models import Study
from elicitation.setting_aside import items_of, register_answers
from structure.cells import STAGE
from variables.in_use import variable_keys


def _cells(study: Study) -> set[str]:
    variables, asked = variable_keys(study), items_of(study, STAGE).values_list("key", flat=True)
    return {key for key in asked if variables.issuperset(key.split("_"))}


register_answers(STAGE, _cells)
