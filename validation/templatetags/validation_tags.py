"""A template filter for percentages."""

from django import template
from django.utils.formats import number_format

register = template.Library()


@register.filter
def tenths(percent: float) -> str:
    """One decimal place all down a column, which never rounds a chance to a certainty."""
    if 0 < percent < 0.05:
        return f"<{number_format(0.1)}"
    return f">{number_format(99.9)}" if 99.95 <= percent < 100 else number_format(f"{percent:.1f}")
