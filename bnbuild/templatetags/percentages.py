from django import template

from bnbuild.maths.network import Network
from bnbuild.wording import percent_text, state_words

register = template.Library()
register.filter("percent", percent_text)
register.filter("state_words", state_words)


@register.simple_tag
def state_in(network: Network, variable: str, state: str) -> str:
    """`state_words`, for a variable given by name, which this network may lack."""
    return state_words(network[variable], state) if variable in network.names else state
