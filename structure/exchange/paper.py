"""Stage 2 on paper: a score for each link."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from elicitation.exchange.paper.booklets import Paper, PaperQuestion, TypedBoxes
from elicitation.models import Item, Panellist
from structure.maths.consensus import SCORES
from structure.queries.cells import MEANINGS, cells_in, round_grids

REST = "rest"


class StructurePaper(Paper):
    letter = "L"

    def instructions(self) -> list[str]:
        return [
            _("Score how much one thing affects another."),
            *(f"{score}: {meaning}." for score, meaning in enumerate(MEANINGS)),
            _("To save writing, leave the 0s blank and write yes in the very last box."),
        ]

    def questions(self, person: Panellist) -> Iterator[PaperQuestion]:
        items = {item.key: item for item in self.round.items.all()}
        for grid in round_grids(self.round):
            for cell in cells_in([grid]):
                if item := items.get(cell.key):
                    heading = f"{cell.cause.name} → {grid.effects_title}"
                    boxes = (_("Score"),)
                    yield PaperQuestion(
                        item, heading, cell.effect.name, boxes, "", cell.cause.question
                    )
        text = _("Does every link that you left blank score 0?")
        yield PaperQuestion(Item(key=REST), _("The rest"), text, (_("Yes or no"),), optional=True)

    def value(self, question: PaperQuestion, typed: TypedBoxes) -> int | None:
        if question.item.key == REST:
            return typed.flag_in(question.boxes[0])
        return typed.whole_in(question.boxes[0], min(SCORES), max(SCORES))

    def combine(
        self,
        questions: Sequence[PaperQuestion],
        values: Mapping[str, Any],
        stored: Mapping[str, Any],
    ) -> dict[str, Any]:
        zeros = {question.item.key: 0 for question in questions if values.get(REST)}
        return {key: score for key, score in {**zeros, **values}.items() if key != REST}
