"""Which of stage 2's answers apply."""

from elicitation.models import Study
from elicitation.setting_aside import answers_in_use, items_of
from structure.cells import STAGE
from variables.handover import unmerged


def _cells(study: Study) -> set[str]:
    variables = {row.key for row in unmerged(study.variables.all())}
    asked = items_of(study, STAGE).values_list("key", flat=True)
    return {key for key in asked if variables.issuperset(key.split("_"))}


IN_USE = [answers_in_use(STAGE, _cells)]
