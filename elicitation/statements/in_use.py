"""Which ratings of statements apply."""

from elicitation.setting_aside import answers_in_use
from elicitation.statements.items import STAGE, listed

IN_USE = [answers_in_use(STAGE, lambda study: {statement.key for statement in listed(study)})]
