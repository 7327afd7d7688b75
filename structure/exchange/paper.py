"""Stage 2 on paper: a score for each link."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from elicitation.exchange.paper.booklets import Paper, PaperQuestion, TypedBoxes
from elicitation.models import Item, Panellist
from structure.maths.consensus import REVERSED, SCORES, Score
from structure.queries.cells import MEANINGS, round_grids
from structure.stored import CellPayload, StructureContext

REST = "rest"


class StructurePaper(Paper):
    letter = "L"

    def instructions(self) -> list[str]:
        turning = _("If a proposed link runs the other way, write R.")
        return [
            _("Score how much one thing affects another."),
            *(f"{score}: {meaning}." for score, meaning in enumerate(MEANINGS)),
            *([turning] if StructureContext.of(self.round).listed else []),
            _("To save writing, leave the 0s blank and write yes in the very last box."),
        ]

    def questions(self, person: Panellist) -> Iterator[PaperQuestion]:
        items = {item.key: item for item in self.round.items.all()}
        for grid in round_grids(self.round):
            for row in grid.rows:
                heading, boxes = grid.title_of(row), (_("Score"),)
                for cell in (cell for cell in row if cell.key in items):
                    text, note = cell.effect.name, ""
                    if link := grid.listed.get(cell.key):
                        text, note = cell.question, f"{link.rationale} {link.references}".strip()
                    yield PaperQuestion(
                        items[cell.key], heading, text, boxes, note, cell.cause.question
                    )
        text = _("Does every link that you left blank score 0?")
        yield PaperQuestion(Item(key=REST), _("The rest"), text, (_("Yes or no"),), optional=True)

    def value(self, question: PaperQuestion, typed: TypedBoxes) -> Score | None:
        if question.item.key == REST:
            return typed.flag_in(question.boxes[0])
        is_listed = CellPayload.of(question.item).listed
        if is_listed and typed.text(question.boxes[0]).casefold() in ("r", REVERSED):
            return REVERSED
        return typed.whole_in(question.boxes[0], min(SCORES), max(SCORES))

    def combine(
        self,
        questions: Sequence[PaperQuestion],
        values: Mapping[str, Any],
        stored: Mapping[str, Any],
    ) -> dict[str, Any]:
        zeros = {question.item.key: 0 for question in questions if values.get(REST)}
        return {key: score for key, score in {**zeros, **values}.items() if key != REST}
