"""Which of a list's ratings apply: those given to the question and scale that it has now."""

from collections.abc import Iterable
from typing import Any

from elicitation.maths.names import name_key
from elicitation.rounds.actions.setting_aside import answers_in_use
from elicitation.statements.queries.items import STAGE, listed
from elicitation.statements.stored import (
    StatementPayload,
)

IN_USE = [answers_in_use(STAGE, lambda study: {statement.key for statement in listed(study)})]


def version_for(statement_list: Any, items: Iterable[Any]) -> int:
    """The latest under which one of the study's `items` asked the same, or else an unused one.

    A migration calls this too, so it uses nothing of the rows but their fields.
    """
    asked = {
        int(item.key.rpartition("v")[2]): _meaning(StatementPayload.of(item).list)
        for item in items
        if StatementPayload.of(item).list.id == statement_list.pk
    }
    same = [number for number, each in asked.items() if each == _meaning(statement_list)]
    return max(same, default=max(asked, default=0) + 1)


def restore_versions(lists: Iterable[Any], items: Any) -> None:
    """Release 0.1.0 counted edits, so a list that was changed back did not regain its ratings."""
    for row in lists:
        asked = items.filter(round__study=row.study_id, round__stage="statements")
        row.version = version_for(row, asked)
        row.save(update_fields=["version"])


def _meaning(asked: Any) -> tuple[str, int, int]:
    return name_key(asked.question), asked.low, asked.high
