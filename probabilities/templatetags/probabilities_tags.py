"""Stage 3's wording, for templates."""

from django import template
from django.utils.translation import get_language

from probabilities import wording
from variables.maths.states import is_yes

register = template.Library()
register.filter(wording.spread_words)
register.filter(wording.state_name)
register.filter(is_yes)


@register.simple_tag
def ratio_joiners() -> str:
    return "|".join(wording.notation(str(get_language())).joiners)
