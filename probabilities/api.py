"""Stage 3 in the REST API."""

from typing import Any

from elicitation.models import Round
from probabilities.queries.answers import rows_of

SHOWN = ("label", "answers", "quorum", "outliers", "never_offer", "spreads", "fitted")


def round_results(round_: Round) -> dict[str, Any]:
    """The page says that a panel is split, and not how."""
    rows = [
        {name: getattr(row, name) for name in SHOWN} | {"is_split": row.camps}
        for row in rows_of(round_)
    ]
    return {"questions": rows}
