"""The panel's pages: the grids, and the group's figures."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from elicitation.people.panel.access import PanelRequest, SignedInPanellist, panel_view
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.base import answer_page, released_sheet_or_404, sheet_or_404
from structure.queries.cells import MEANINGS, STAGE, GridHeading, LinkGrid, round_grids
from structure.queries.feedback import feedback_for


@panel_view()
def answer(request: PanelRequest, visitor: SignedInPanellist, round_id: int) -> HttpResponse:
    sheet = sheet_or_404(visitor, STAGE, round_id)
    asked = {item.key for item in sheet.items}
    grids = [_compact(grid, asked) for grid in round_grids(sheet.round)]
    context = {
        "grids": [grid for grid in grids if grid["causes"]],
        "meanings": MEANINGS,
        "some_fixed": any("0" in cause["asked"] for grid in grids for cause in grid["causes"]),
    }
    return answer_page(request, sheet, "structure/answer.html", context)


def _compact(grid: LinkGrid, asked: set[str]) -> dict[str, Any]:
    """The rows and columns that hold something to score. `asked` has a digit for each column."""
    rows = [row for row in grid.rows if any(cell.key in asked for cell in row)]
    columns = [i for i in range(len(grid.effects)) if any(row[i].key in asked for row in rows)]
    return {
        "title": grid.title,
        "treatments": grid.effects[0].category == "treatment",
        "effects": [_words(grid.effects[i]) for i in columns],
        "causes": [
            _words(row[0].cause) | {"asked": "".join(f"{row[i].key in asked:d}" for i in columns)}
            for row in rows
        ],
    }


def _words(heading: GridHeading) -> dict[str, str]:
    note = f"{heading.question} ({heading.unit})" if heading.unit else heading.question
    return {"key": heading.key, "name": heading.name, "note": note.strip()}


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
