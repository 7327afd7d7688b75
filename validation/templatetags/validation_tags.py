"""Template tags that show results: the report's blocks, and percentages."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django import template
from django.utils.formats import number_format

from elicitation.documents.blocks import Block, shown

register = template.Library()
register.filter("shown", shown)


@register.inclusion_tag("validation/accuracy/blocks.html")
def document_blocks(blocks: Iterable[Block]) -> dict[str, Any]:
    """Show the blocks, grouped by kind so that neighbouring figures share a row."""
    runs = groupby(blocks, key=lambda block: type(block).__name__)
    return {"runs": [(kind, list(run)) for kind, run in runs]}


@register.filter
def tenths(percent: float) -> str:
    """One decimal place all down a column, which never rounds a chance to a certainty."""
    if 0 < percent < 0.05:
        return f"<{number_format(0.1)}"
    return f">{number_format(99.9)}" if 99.95 <= percent < 100 else number_format(f"{percent:.1f}")
