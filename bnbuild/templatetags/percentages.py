from django import template

from bnbuild.wording import percent_text

register = template.Library()
register.filter("percent", percent_text)
