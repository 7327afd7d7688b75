"""The variables' rationales and references, as they are today."""

from elicitation.models import Study
from variables.maths.grounds import Grounds


def grounds_by_name(study: Study) -> dict[str, Grounds]:
    return {row.name: row.grounds for row in study.variables.all()}


def grounds_by_key(study: Study) -> dict[str, Grounds]:
    """By `Variable.key`, for those that have any."""
    rows = study.variables.exclude(rationale="", references="")
    return {row.key: row.grounds for row in rows}
