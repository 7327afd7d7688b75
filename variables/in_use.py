"""Which of stage 1's answers apply."""

from elicitation.models import Study
from elicitation.setting_aside import answers_in_use
from variables.results import STAGE


def variable_keys(study: Study) -> set[str]:
    return {row.key for row in study.variables.all()}


IN_USE = [answers_in_use(STAGE, variable_keys)]
