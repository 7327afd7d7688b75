from django import template
from django.db.models import QuerySet

from elicitation.models import Panellist, Round
from elicitation.models.round import State
from elicitation.rounds.workshops.pack import workshops_for

register = template.Library()


@register.filter
def coming_workshops(panellist: Panellist) -> QuerySet[Round]:
    return workshops_for(panellist).filter(state__in=[State.DRAFT, State.OPEN])
