"""Plain text that the team wrote, as headings and paragraphs."""

from django import template
from django.template.defaultfilters import linebreaksbr
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from elicitation.documents.blocks import passages

register = template.Library()


@register.filter
def prose(text: str) -> SafeString:
    tagged = (("h2" if heads else "p", linebreaksbr(words)) for heads, words in passages(text))
    return format_html_join("", "<{0}>{1}</{0}>", tagged)
