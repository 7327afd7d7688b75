"""Stage 2 on paper: a score for each link."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import Paper, PaperQuestion, TypedBoxes
from elicitation.models import Item, Panellist
from structure.maths.consensus import REVERSED, SCORES, Score
from structure.queries.cells import MEANINGS, GridCell, LinkGrid, cells_in, round_grids
from structure.queries.reasons import grounds_on_ballots
from structure.stored import SUGGESTED, CellPayload, StructureContext, cell_key

REST = "rest"
SUGGESTIONS = ("missing 1", "missing 2", "missing 3")  # The keys of the lines for missing links.
MOST_NEIGHBOURS = 6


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
        grounds = grounds_on_ballots(self.round.study)
        for grid in round_grids(self.round):
            for row in grid.rows:
                heading, boxes = grid.title_of(row), (_("Score"),)
                for cell in (cell for cell in row if cell.key in items):
                    text, parts = cell.effect.name, [*grounds.get(cell.key, ())]
                    if cell.key in grid.listed:
                        text, parts = cell.question, [*parts, _neighbours(grid, cell)]
                    note = " · ".join(filter(None, parts))
                    yield PaperQuestion(
                        items[cell.key], heading, text, boxes, note, cell.cause.question
                    )
        yield from self._suggestions()
        text = _("Does every link that you left blank score 0?")
        yield PaperQuestion(Item(key=REST), _("The rest"), text, (_("Yes or no"),), optional=True)

    def _suggestions(self) -> Iterator[PaperQuestion]:
        """Variables go by number, which fits a box and cannot be misspelt."""
        context = StructureContext.of(self.round)
        numbered = "; ".join(
            f"{n}.\N{NO-BREAK SPACE}{each.name}" for n, each in enumerate(context.variables, 1)
        )
        boxes = _("What has the effect"), _("What it affects")
        for key in SUGGESTIONS if context.listed else ():
            yield PaperQuestion(
                Item(key=key),
                _("Suggest a missing link"),
                _("If a link is missing, write the numbers of its two variables."),
                boxes,
                preamble=numbered,
                optional=True,
            )

    def _suggested(self, question: PaperQuestion, typed: TypedBoxes) -> str:
        variables = StructureContext.of(self.round).variables
        cause, effect = (typed.whole_in(box, 1, len(variables)) for box in question.boxes)
        if not (cause and effect) or cause == effect:
            raise InputError(_("Choose two different variables."))
        return cell_key(variables[cause - 1].key, variables[effect - 1].key)

    def value(self, question: PaperQuestion, typed: TypedBoxes) -> Score | str | None:
        if question.item.key in SUGGESTIONS:
            return self._suggested(question, typed)
        if question.item.key == REST:
            return typed.flag_in(question.boxes[0])
        is_listed = CellPayload.of(question.item).listed
        if is_listed and typed.text(question.boxes[0]).casefold() in ("r", REVERSED):
            return REVERSED
        try:
            return typed.whole_in(question.boxes[0], min(SCORES), max(SCORES))
        except InputError:
            if not is_listed:
                raise
            problem = _("A score is 0, 1, 2, 3 or R, not %(given)s.")
            raise InputError(problem % {"given": typed.text(question.boxes[0])}) from None

    def combine(
        self,
        questions: Sequence[PaperQuestion],
        values: Mapping[str, Any],
        stored: Mapping[str, Any],
    ) -> dict[str, Any]:
        zeros = {question.item.key: 0 for question in questions if values.get(REST)}
        scores = {k: v for k, v in {**zeros, **values}.items() if k not in (REST, *SUGGESTIONS)}
        suggested = sorted({values[key] for key in SUGGESTIONS if key in values})
        return {**scores, SUGGESTED: suggested} if suggested else scores


def _neighbours(grid: LinkGrid, cell: GridCell) -> str:
    """What the picture on a screen shows: what leads to it, shares its effect, or follows it."""
    ends = set(cell.link)
    near = [
        other.label
        for other in cells_in([grid])
        if set(other.link) != ends
        and (other.effect.name in ends or other.cause.name == cell.effect.name)
    ]
    if len(near) > MOST_NEIGHBOURS + 1:
        near[MOST_NEIGHBOURS:] = [_("and {count} more").format(count=len(near) - MOST_NEIGHBOURS)]
    return _("Other proposed links nearby: {links}.").format(links="; ".join(near)) if near else ""
