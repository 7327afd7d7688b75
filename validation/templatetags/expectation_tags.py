"""How many expectations a version meets, for the network's page."""

from django import template

from validation.expectations.queries import expectations_met

register = template.Library()
register.simple_tag(expectations_met)
