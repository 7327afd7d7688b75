from django import template

from elicitation.people.permissions import TeamRequest
from elicitation.rounds.navigation import Place

register = template.Library()


@register.simple_tag
def place_of(request: TeamRequest) -> Place | None:
    """None outside a study."""
    return Place.of(request) if hasattr(request, "can") else None
