from django import template

from elicitation.rounds.queries.by_group import is_compared

register = template.Library()
register.filter(is_compared)
