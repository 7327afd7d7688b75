"""The filters and tags that templates get from `{% load delphinet %}`."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby
from typing import Any

from django import template
from django.db.models import QuerySet
from django.template.defaultfilters import linebreaksbr
from django.utils.formats import date_format, get_format
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from elicitation.documents.blocks import Block, passages, shown
from elicitation.models import Panellist, Round
from elicitation.models.round import State
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops.agenda import workshops_for

register = template.Library()
register.filter("shown", shown)


@register.filter
def coming_workshops(panellist: Panellist) -> QuerySet[Round]:
    return workshops_for(panellist).filter(state__in=[State.DRAFT, State.OPEN])


@register.filter
def prose(text: str) -> SafeString:
    tagged = (("h2" if heads else "p", linebreaksbr(words)) for heads, words in passages(text))
    return format_html_join("", "<{0}>{1}</{0}>", tagged)


@register.filter(expects_localtime=True)
def weekday_and_date(day: date) -> str:
    """Such as "Monday 4 January" or "lunes 4 de enero"."""
    return date_format(day, f"l {get_format('MONTH_DAY_FORMAT')}")


@register.filter(expects_localtime=True)
def long_date(day: date) -> str:
    """Such as "4 January 2027" or "4 de enero de 2027". Django's British form cuts the month."""
    return date_format(day, get_format("DATE_FORMAT").replace("j M Y", "j F Y"))


@register.inclusion_tag("elicitation/stale.html")
def stale_round_notice(round_: Round) -> dict[str, str]:
    return {"reason": stage_of(round_).why_round_stale(round_)}


@register.inclusion_tag("elicitation/blocks.html")
def document_blocks(blocks: Iterable[Block]) -> dict[str, Any]:
    """Show the blocks, grouped by kind so that neighbouring figures share a row."""
    runs = groupby(blocks, key=lambda block: type(block).__name__)
    return {"runs": [(kind, list(run)) for kind, run in runs]}
