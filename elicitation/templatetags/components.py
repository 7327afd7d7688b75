"""Components that wrap other markup. Every template has them, without a load tag."""

from collections.abc import Iterable

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_block_tag
def menu(content: SafeString, label: str = "Downloads") -> str:
    """A button that opens a list of links or forms. It is left out when the list is empty."""
    if not content.strip():
        return ""
    return render_to_string("menu.html", {"label": label, "items": content})


@register.filter
def beside(headings: Iterable[str], row: Iterable[object]) -> list[tuple[str, object]]:
    """Each cell with its column's heading, which labels it where a table is stacked."""
    return list(zip(headings, row, strict=False))
