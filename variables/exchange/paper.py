"""Stage 1 on paper: each variable gets a list, and a rank in that list."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import Paper, PaperQuestion, TypedBoxes
from elicitation.languages import in_language
from elicitation.maths.categories import PROTOCOL
from elicitation.models import Item, Panellist
from elicitation.rounds.stage import stage_of
from variables.queries.answers import LEAVE_OUT, is_order, is_suggestion, order_key
from variables.queries.grounds import grounds_by_key
from variables.stored import VariablePayload, VariablesContext
from variables.wording import Lists, lists_of

SUGGESTIONS = 5
LAST_RANK = 9999


class VariablesPaper(Paper):
    letter = "V"

    @cached_property
    def lists(self) -> Lists:
        return lists_of(self.round.study)

    @cached_property
    def letters(self) -> dict[str, str]:
        """By key. The protocol's lists have their initials, and a study's own go from A."""
        if self.round.study.category_list == PROTOCOL:
            return {key: key[0].upper() for key in self.lists}
        return dict(zip(self.lists, ascii_uppercase, strict=False))

    def instructions(self) -> list[str]:
        return [
            _("Give each variable the letter of its list, or O to leave it out."),
            *(
                f"{self.letters[key]}: {words.one}. {words.meaning}"
                for key, words in self.lists.items()
            ),
            _("Then rank the variables within each list. 1 is the most important."),
        ]

    def questions(self, person: Panellist) -> Iterator[PaperQuestion]:
        items = stage_of(self.round).items_for(self.round, UUID(int=person.pk))
        variables = [item for item in items if not is_order(item.key)]
        grounds = grounds_by_key(self.round.study)
        for item in sorted(variables, key=lambda item: VariablePayload.of(item).fixed or ""):
            fixed, note = VariablePayload.of(item).fixed, VariablePayload.of(item).question
            note = " · ".join(filter(None, (note, *grounds.get(item.key, ()))))
            if fixed:
                heading = _("Already agreed: %s") % self.lists[fixed].title
                yield PaperQuestion(item, heading, item.label, (_("Rank"),), note)
            else:
                yield PaperQuestion(item, _("To sort"), item.label, (_("List"), _("Rank")), note)
        for number in range(SUGGESTIONS * VariablesContext.of(self.round).takes_suggestions):
            item, boxes = Item(key=f"new:paper{number}"), (_("Name"), _("List"), _("Rank"))
            heading = _("Is anything missing?")
            yield PaperQuestion(
                item, heading, _("Your suggestion"), boxes, optional=True, wide=True
            )

    def value(self, question: PaperQuestion, typed: TypedBoxes) -> tuple[str, int | None, Any]:
        """Its list, its rank, and the answer to store."""
        boxes = question.boxes  # The last of name, list and rank.
        fixed = VariablePayload.of(question.item).fixed
        category = fixed or self._list_named(typed.filled(boxes[-2]))
        answer: Any = category
        if is_suggestion(question.item.key):
            answer = {"name": typed.filled(boxes[0]), "category": category}
        return category, typed.whole_in(boxes[-1], 1, LAST_RANK), self.cleaned(question, answer)

    def combine(
        self,
        questions: Sequence[PaperQuestion],
        values: Mapping[str, Any],
        stored: Mapping[str, Any],
    ) -> dict[str, Any]:
        names = {question.item.key: question.text for question in questions}
        combined = {key: value and value[2] for key, value in values.items()}
        problems = []
        for category, words in self.lists.items():
            ranks = {key: v[1] for key, v in values.items() if v and v[0] == category}
            uses = Counter(ranks.values())
            unclear = [names[key] for key, rank in ranks.items() if not rank or uses[rank] > 1]
            if unclear and len(ranks) > 1:
                problem = _("In “%(list)s”, these each need a rank of their own: %(names)s.")
                problems.append(problem % {"list": words.title, "names": "; ".join(unclear)})
            elif ranks:
                ranked = stored.get(order_key(category)) or []
                kept = [
                    key for key in ranked if key not in values and _is_in(category, stored, key)
                ]
                combined[order_key(category)] = _slotted_in(kept, ranks)
        if problems:
            raise InputError(*problems)
        return combined

    def _list_named(self, text: str) -> str:
        spellings: dict[str, str] = {}
        for language in ("en", self.round.study.language):
            with in_language(language):
                spellings |= {
                    str(name).casefold(): key
                    for key, words in self.lists.items()
                    for name in (words.one, words.title, words.category.code)
                }
                spellings[_("Leave out").casefold()] = LEAVE_OUT
        spellings |= {letter.casefold(): key for key, letter in self.letters.items()}
        spellings |= dict.fromkeys((LEAVE_OUT, "o", "0"), LEAVE_OUT)
        if text.casefold() not in spellings:
            facts = {"letters": ", ".join(self.letters.values()), "typed": text}
            raise InputError(_("The list must be %(letters)s or O, not “%(typed)s”.") % facts)
        return spellings[text.casefold()]


def _is_in(category: str, stored: Mapping[str, Any], key: str) -> bool:
    """A variable whose list is already agreed needs no answer to be in it."""
    answer = stored.get(key, category)
    return bool(category == (answer["category"] if isinstance(answer, dict) else answer))


def _slotted_in(order: list[str], ranks: Mapping[str, int | None]) -> list[str]:
    """Each typed variable takes its rank among those ranked before, or goes last without one."""
    order = list(order)
    for rank, key in sorted((rank or LAST_RANK, key) for key, rank in ranks.items()):
        order.insert(rank - 1, key)
    return order
