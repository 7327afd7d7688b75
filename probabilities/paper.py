"""Stage 3 on paper: each person's booklet has questions of its own."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Assignment, Item, Panellist
from elicitation.paper.description import Paper, Question, Typed
from probabilities.files.figures import share_in
from probabilities.items import STAGE
from probabilities.models import Printed, Seen
from probabilities.sharing.printing import print_lists


class ProbabilitiesPaper(Paper):
    stage, letter = STAGE, "P"

    def instructions(self) -> list[str]:
        return [
            _("Write how many of 100 patients. For something rare, write it like 1 in 500."),
            _("Where there are several groups, their numbers must total 100."),
            _("If you would never offer a treatment to such patients, write N."),
        ]

    def questions(self, person: Panellist) -> Iterator[Question]:
        printed = Printed.objects.filter(item__round=self.round, panellist=person)
        if not (items := [row.item for row in printed.select_related("item")]):
            raise InputError(_("%s has no booklet yet. Hand out their questions.") % person.name)
        for item in items:
            worded = self._worded(item.payload["variable"])
            yield Question(
                item,
                worded["name"],
                self._text(item),
                _boxes(worded),
                _("Fill in the first three boxes, or else say how many are in each group.")
                if "askRange" in worded
                else "",
                worded["question"],
            )

    def value(self, question: Question, typed: Typed) -> Any:
        worded, boxes = self._worded(question.item.payload["variable"]), question.boxes
        if typed.text(boxes[0]).casefold() in ("n", "never") and not any(typed.cells[1:]):
            return self.cleaned(question, {"never": True})
        if "askRange" in worded:
            if any(typed.cells[:3]) and any(typed.cells[3:]):
                raise InputError(_("Give a range or a number for each group, not both."))
            if any(typed.cells[:3]):
                ends = [typed.parse_number(box, typed.filled(box)) for box in boxes[:3]]
                return self.cleaned(question, {"range": ends})
            boxes = boxes[3:]
        shares = [share_in(typed, box) for box in boxes]
        if "counted" in worded:
            shares.insert(1 - worded["counted"], round(100 - shares[0], 10))
        return self.cleaned(question, {"shares": shares})

    def handing_out(self, people: Sequence[Panellist]) -> None:
        print_lists(self.round, people)

    def handed_in(self, person: Panellist) -> None:
        """Their online list goes to others."""
        Seen.objects.filter(item__round=self.round, panellist=person).delete()
        Assignment.objects.filter(item__round=self.round, pseudonym=person.pseudonym_id).delete()

    def _worded(self, variable: int) -> dict[str, Any]:
        return self.round.context["wording"]["variables"][str(variable)]

    def _text(self, item: Item) -> str:
        wording, worded = self.round.context["wording"], self._worded(item.payload["variable"])
        given = [f"• {self._worded(pk)['phrases'][state]}" for pk, state in item.payload["given"]]
        opening = [wording["described"], *given, wording["assume"]] if given else [wording["alone"]]
        return "\n".join([*opening, worded.get("askRange", worded["ask"])])


def _boxes(worded: dict[str, Any]) -> tuple[str, ...]:
    if "counted" in worded:
        return (_("Of 100"),)
    groups = tuple(_("In “%s”") % state for state in worded["states"])
    ends = (_("Most likely"), _("8 in 10 from"), _("Up to")) if "askRange" in worded else ()
    return ends + groups
