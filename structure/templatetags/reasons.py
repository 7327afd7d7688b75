"""The team's reasons for what a workshop is voting on."""

from django import template

from elicitation.models import Study
from structure.queries.reasons import grounds_on_ballots

register = template.Library()


@register.simple_tag
def ballot_reasons(study: Study) -> list[tuple[str, list[str]]]:
    """The key and texts of each variable and link that has some."""
    return [(key, grounds.texts) for key, grounds in grounds_on_ballots(study).items()]
