"""Results as pages show them."""

from collections.abc import Iterable
from typing import Any

from elicitation.models import Round
from elicitation.statements import wording
from elicitation.statements.items import scale_of
from elicitation.statements.maths.consensus import Figures
from elicitation.statements.snapshots import results_of
from elicitation.statements.stored import (
    StatementPayload,
)

BAR_HEIGHT = 30


def row_for(text: str, figures: Figures | None) -> dict[str, Any]:
    if figures is None:
        return {"text": text}
    return {
        "text": text,
        "figures": figures,
        "decision": wording.decision(figures),
        "plainly": wording.plainly(figures),
        "key_figures": wording.key_figures(figures),
        "unsure": wording.percent(figures.share_unsure),
        "low_or_unsure": wording.percent(figures.share_low_or_unsure),
        "bars": list(_bars(figures)),
    }


def _bars(figures: Figures) -> Iterable[dict[str, int]]:
    for score, count in figures.bars:
        height = round(BAR_HEIGHT * count / max(figures.counts))
        yield {"score": score, "count": count, "height": height, "y": BAR_HEIGHT - height}


def sections_of(round_: Round) -> list[dict[str, Any]]:
    """One for each list."""
    sections: dict[int, dict[str, Any]] = {}
    method = round_.method
    for result in results_of(round_):
        item, asked = result.item, StatementPayload.of(result.item).list
        heading = asked.as_json() | {"rule": wording.rule(scale_of(item), method), "rows": []}
        row = row_for(item.label, result.figures) | {"item": item}
        sections.setdefault(asked.id, heading)["rows"].append(row)
    return list(sections.values())
