"""The team's reasons for what a workshop is voting on."""

from typing import Any

from django import template

from elicitation.models import Study
from structure.queries.reasons import grounds_on_ballots

register = template.Library()


@register.simple_tag
def reasons_by_topic(study: Study, topics: Any) -> list[tuple[str, list[str]]]:
    """The label and texts of each topic that has some."""
    grounds, found = grounds_on_ballots(study), {}
    for topic in topics if grounds else ():
        if topic.key in grounds:
            found[topic.label] = grounds[topic.key].texts
    return list(found.items())
