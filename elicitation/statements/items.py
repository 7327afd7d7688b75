"""Statements as a round's items."""

from django.db.models import QuerySet

from elicitation.models import Item, Study
from elicitation.statements.maths.consensus import Scale
from elicitation.statements.models import Statement

STAGE = "statements"
LIST_FIELDS = ("id", "title", "question", "low", "high", "low_label", "high_label")


def listed(study: Study) -> QuerySet[Statement]:
    statements = Statement.objects.filter(statement_list__study=study, position__isnull=False)
    return statements.select_related("statement_list")


def item_for(statement: Statement) -> Item:
    frozen = {name: getattr(statement.statement_list, name) for name in LIST_FIELDS}
    payload = {"statement": statement.pk, "note": statement.note, "list": frozen}
    return Item(key=statement.key, label=statement.text, payload=payload)


def scale_of(item: Item) -> Scale:
    return Scale(item.payload["list"]["low"], item.payload["list"]["high"])


def meaning_of(item: Item, score: int) -> str:
    """Blank except at the ends of the scale."""
    asked = item.payload["list"]
    return {asked["low"]: asked["low_label"], asked["high"]: asked["high_label"]}.get(score, "")


def in_words(item: Item, score: int) -> str:
    meaning = meaning_of(item, score)
    return f"{score} ({meaning})" if meaning else str(score)
