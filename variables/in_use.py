"""Which of stage 1's answers apply."""

from elicitation.models import Study
from elicitation.setting_aside import register_answers
from variables.results import STAGE


def variable_keys(study: Study) -> set[str]:
    return {row.key for row in study.variables.all()}


register_answers(STAGE, variable_keys)
