"""The panel's pages: the grids, and the group's figures."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from elicitation.maths.names import name_key
from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import answer_page, released_sheet_or_404, sheet_or_404
from structure.queries.cells import (
    MEANINGS,
    MOST_SUGGESTED,
    OTHER_WAY,
    PROPOSERS,
    STAGE,
    GridHeading,
    LinkGrid,
    cells_in,
    round_grids,
)
from structure.queries.feedback import feedback_for
from structure.queries.reasons import grounds_on_ballots
from structure.stored import Proposer, StructureContext
from variables.maths.definitions import Category


@panel_view()
def answer(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = sheet_or_404(visitor, STAGE, round_id)
    asked = {item.key for item in sheet.items}
    reasons = {key: why.texts for key, why in grounds_on_ballots(request.study).items()}
    grids = [_compact(grid, asked) for grid in round_grids(sheet.round)]
    context = {
        "grids": [grid for grid in grids if grid["causes"]],
        "reasons": reasons,
        "meanings": MEANINGS,
        "most_suggested": MOST_SUGGESTED,
        "other_way": OTHER_WAY,
        "variables": sorted(
            StructureContext.of(sheet.round).variables, key=lambda v: name_key(v.name)
        ),
        "only_listed": all(grid["listed"] for grid in grids if grid["causes"]),
        "some_fixed": any("0" in cause["asked"] for grid in grids for cause in grid["causes"]),
    }
    return answer_page(request, sheet, "structure/answer.html", context)


def _compact(grid: LinkGrid, asked: set[str]) -> dict[str, Any]:
    """The rows and columns that hold something to score.

    `asked` has a mark for each column: 1 to score, 0 already agreed, and - not in this grid.
    """
    asked = asked.intersection(grid.keys)

    def mark(key: str) -> str:
        return f"{key in asked:d}" if key in grid.keys else "-"

    rows = [row for row in grid.square if any(cell.key in asked for cell in row)]
    columns = [i for i in range(len(grid.effects)) if any(row[i].key in asked for row in rows)]
    return {
        "title": grid.title,
        "listed": _listed(grid) if grid.listed else None,
        "effects": [_words(grid.effects[i]) for i in columns],
        "causes": [
            _words(row[0].cause) | {"asked": "".join(mark(row[i].key) for i in columns)}
            for row in rows
        ],
    }


def _listed(grid: LinkGrid) -> dict[str, dict[str, Any]]:
    """Every proposed link, asked or not, since each is drawn beside its neighbours."""
    listed = {}
    for cell in cells_in([grid]):
        link = grid.listed[cell.key]
        said = "" if link.proposer is Proposer.TEAM else str(PROPOSERS[link.proposer])
        listed[cell.key] = cell.link._asdict() | {"proposer": said}
    return listed


def _words(heading: GridHeading) -> dict[str, Any]:
    note = f"{heading.question} ({heading.unit})" if heading.unit else heading.question
    return {
        "key": heading.key,
        "name": heading.name,
        "note": note.strip(),
        "treatment": heading.category == Category.TREATMENT,
    }


@panel_view()
def feedback(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = released_sheet_or_404(visitor, STAGE, round_id)
    rows = feedback_for(sheet)
    wanted = request.GET.get("row", "")
    shown = next((n for n in range(len(rows)) if str(n + 1) == wanted), 0)
    context = {
        "round": sheet.round,
        "stage": stage_of(sheet.round),
        "meanings": MEANINGS,
        "rows": rows,
        "row": rows[shown],
        "number": shown + 1,
    }
    return render(request, "structure/feedback.html", context)
