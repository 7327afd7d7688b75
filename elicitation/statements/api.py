"""Statements in the REST API."""

from typing import Any

from elicitation.models import Round
from elicitation.statements.queries.results import results_of


def round_results(round_: Round) -> dict[str, Any]:
    rows = results_of(round_)
    return {"statements": [{"statement": row.item.label, "figures": row.figures} for row in rows]}
