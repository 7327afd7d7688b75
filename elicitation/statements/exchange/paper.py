"""A statement round on paper."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from elicitation.exchange.paper.base import Paper, Question, Typed
from elicitation.models import Panellist
from elicitation.statements.queries.items import in_words, scale_of
from elicitation.statements.stored import (
    StatementPayload,
)


class StatementsPaper(Paper):
    letter = "S"

    def instructions(self) -> list[str]:
        return [_("Rate each statement with a whole number.")]

    def questions(self, person: Panellist) -> Iterator[Question]:
        for item in self.round.items.all():
            asked, scale = StatementPayload.of(item).list, scale_of(item)
            ends = {"low": in_words(item, scale.low), "high": in_words(item, scale.high)}
            preamble = f"{asked.question}\n" + _("From %(low)s to %(high)s.") % ends
            note = StatementPayload.of(item).note
            yield Question(item, asked.title, item.label, (_("Rating"),), note, preamble)

    def value(self, question: Question, typed: Typed) -> int | None:
        scale = scale_of(question.item)
        return typed.whole_in(question.boxes[0], scale.low, scale.high)
