"""Statements as a round's items."""

from django.db.models import QuerySet

from elicitation.models import Item, Study
from elicitation.statements.maths.consensus import Scale
from elicitation.statements.models import Statement
from elicitation.statements.stored import (
    AskedList,
    StatementPayload,
)

STAGE = "statements"


def listed(study: Study) -> QuerySet[Statement]:
    statements = Statement.objects.filter(statement_list__study=study, position__isnull=False)
    return statements.select_related("statement_list")


def item_for(statement: Statement) -> Item:
    asked = AskedList.copy_of(statement.statement_list)
    payload = StatementPayload(statement.pk, statement.note, asked).as_json()
    return Item(key=statement.key, label=statement.text, payload=payload)


def scale_of(item: Item) -> Scale:
    asked = StatementPayload.of(item).list
    return Scale(asked.low, asked.high)


def meaning_of(item: Item, score: int) -> str:
    """Blank except at the ends of the scale."""
    asked = StatementPayload.of(item).list
    return {asked.low: asked.low_label, asked.high: asked.high_label}.get(score, "")


def in_words(item: Item, score: int) -> str:
    meaning = meaning_of(item, score)
    return f"{score} ({meaning})" if meaning else str(score)
