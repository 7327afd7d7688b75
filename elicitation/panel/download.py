"""A person's own answers, as a spreadsheet."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from elicitation.files.output import csv_text
from elicitation.models import Answer, Round
from elicitation.panel.access import Visitor
from elicitation.rounds import responses
from elicitation.rounds.answering import rounds_visible_to, sheet_for
from elicitation.rounds.sheet import Sheet
from elicitation.rounds.stage import stage_of


def answers_csv(visitor: Visitor) -> str:
    header = [_("Stage"), _("Round"), _("Question"), _("Answer"), _("Comment"), _("Note")]
    rounds = rounds_visible_to(visitor.panellist).order_by("pk")
    return csv_text(header, (row for round_ in rounds for row in _rows(visitor, round_)))


def _rows(visitor: Visitor, round_: Round) -> Iterator[list[object]]:
    sheet = sheet_for(visitor, round_)
    visible = Answer.objects.filter(
        ballot__round=round_, pseudonym=visitor.panellist.pseudonym_id, access__in=visitor.may_see
    )
    on_time = set(visible.filter(late=False).values_list("key", "given_at"))
    late = {
        own.key: own
        for own in responses.current(visible.filter(late=True))
        if (own.key, own.given_at) not in on_time
    }
    yield from _in_words(sheet, sheet.own, "")
    yield from _in_words(replace(sheet, own=sheet.own | late), late, _("Arrived after closing"))


def _in_words(sheet: Sheet, keys: Collection[str], note: str) -> Iterator[list[object]]:
    if not keys:
        return
    round_, stage = sheet.round, stage_of(sheet.round)
    items = {item.key: item for item in round_.items.all()}
    items |= stage.items_keyed(round_, sheet.person, set(keys) - set(items))  # Their suggestions.
    for key in filter(items.__contains__, keys):
        own = sheet.own[key]
        if own.is_answered:
            text = stage.describe(sheet, items[key], own.value)
        else:
            text = _("Outside my expertise") if own.is_settled else ""
        if text or own.comment:
            yield [str(stage.title), round_.number, items[key].label, text, own.comment, note]
