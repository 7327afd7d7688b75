"""Which ratings of statements apply."""

from elicitation.setting_aside import register_answers
from elicitation.statements.items import STAGE, listed

register_answers(STAGE, lambda study: {statement.key for statement in listed(study)})
