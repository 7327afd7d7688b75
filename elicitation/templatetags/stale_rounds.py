from django import template

from elicitation.models import Round
from elicitation.rounds.stage import stage_of

register = template.Library()


@register.inclusion_tag("elicitation/stale.html")
def stale_round_notice(round_: Round) -> dict[str, str]:
    return {"reason": stage_of(round_).why_round_stale(round_)}
