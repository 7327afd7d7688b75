"""Stage 3 on paper: each person's booklet has questions of its own."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import Paper, PaperQuestion, TypedBoxes
from elicitation.models import Assignment, Item, Panellist, Round
from probabilities.actions.printing import print_lists
from probabilities.files.paper import Notation
from probabilities.models import Printed, Seen
from probabilities.queries.discussion import briefings, is_discussion
from probabilities.queries.planner import Planner
from probabilities.stored import ProbabilitiesContext, QuestionPayload, RoundWording, WordedVariable
from probabilities.wording import notation


class ProbabilitiesPaper(Paper):
    letter = "P"

    def __init__(self, round_: Round, planner: Planner) -> None:
        super().__init__(round_)
        self.planner = planner

    def instructions(self) -> list[str]:
        nouns = self.round.study.nouns
        has_treatment = any(each.treatment for each in self._wording.variables.values())
        never = _("If you would never offer a treatment to such %(cases)s, write N.")
        discussion = _(
            "Read what the panel said. Give the lowest figure that you find plausible, "
            "then the highest, then your best."
        )
        return [
            _("Write how many of 100 %(cases)s. For something rare, write it like 1 in 500.")
            % nouns,
            _("Where there are several groups, their numbers must total 100."),
            *([discussion] if is_discussion(self.round) else []),
            *([never % nouns] if has_treatment else []),
        ]

    def questions(self, person: Panellist) -> Iterator[PaperQuestion]:
        printed = Printed.objects.filter(item__round=self.round, panellist=person)
        items, shown = [row.item for row in printed.select_related("item")], {}
        if is_discussion(self.round):
            items, shown = list(self.round.items.all()), briefings(self.round)
        if not items:
            raise InputError(_("%s has no booklet yet. Hand out their questions.") % person.name)
        for item in items:
            worded = self._worded(item)
            yield PaperQuestion(
                item,
                worded.name,
                "\n".join(
                    [
                        self._text(item),
                        *([_("The panel said:"), *shown[item.key].lines] if shown else ()),
                    ]
                ),
                _discussion_boxes(worded) if shown else _boxes(worded),
                _("Fill in the first three boxes, or else say how many are in each group.")
                if worded.ask_range and not shown
                else "",
                worded.question,
            )

    def value(self, question: PaperQuestion, typed: TypedBoxes) -> Any:
        worded, boxes = self._worded(question.item), question.boxes
        written = notation(self.round.study.language)
        if typed.text(boxes[0]).casefold() in ("n", "never") and not any(typed.cells[1:]):
            return self.cleaned(question, {"never": True})
        if is_discussion(self.round):
            return self.cleaned(question, _discussed(worded, boxes, typed, written))
        if worded.ask_range:
            if any(typed.cells[:3]) and any(typed.cells[3:]):
                raise InputError(_("Give a range or a number for each group, not both."))
            if any(typed.cells[:3]):
                ends = [written.number_in(typed, box, typed.filled(box)) for box in boxes[:3]]
                return self.cleaned(question, {"range": ends})
            boxes = boxes[3:]
        return self.cleaned(question, {"shares": _shares(worded, boxes, typed, written)})

    def handing_out(self, people: Sequence[Panellist]) -> None:
        if not is_discussion(self.round):
            print_lists(self.round, people, self.planner)

    def handed_in(self, person: Panellist) -> None:
        """Their online list goes to others."""
        Seen.objects.filter(item__round=self.round, panellist=person).delete()
        Assignment.objects.filter(item__round=self.round, pseudonym=person.pseudonym_id).delete()

    @cached_property
    def _wording(self) -> RoundWording:
        return ProbabilitiesContext.of(self.round).wording

    def _worded(self, item: Item) -> WordedVariable:
        return self._wording.variables[str(QuestionPayload.of(item).variable)]

    def _text(self, item: Item) -> str:
        wording, worded, causes = self._wording, self._worded(item), QuestionPayload.of(item).given
        given = [f"• {wording.variables[str(pk)].phrases[state]}" for pk, state in causes]
        opening = [wording.described, *given, wording.assume] if given else [wording.alone]
        return "\n".join([*opening, worded.ask_range or worded.ask])


def _shares(
    worded: WordedVariable, boxes: Sequence[str], typed: TypedBoxes, written: Notation
) -> list[float]:
    shares = [written.share_in(typed, box) for box in boxes]
    if worded.counted is not None:
        shares.insert(1 - worded.counted, round(100 - shares[0], 10))
    return shares


def _discussed(
    worded: WordedVariable, boxes: Sequence[str], typed: TypedBoxes, written: Notation
) -> dict[str, Any]:
    if worded.ask_range:
        lowest, highest, *best = (written.number_in(typed, box, typed.filled(box)) for box in boxes)
        return {"range": best, "lowest": [lowest], "highest": [highest]}
    state = worded.normal if worded.counted is None else worded.counted
    limits = {
        end: [
            written.share_in(typed, box) if s == state else None for s in range(len(worded.states))
        ]
        for end, box in zip(("lowest", "highest"), boxes, strict=False)
    }
    return {"shares": _shares(worded, boxes[2:], typed, written)} | limits


def _discussion_boxes(worded: WordedVariable) -> tuple[str, ...]:
    """Limits are for one figure: the counted or normal state's share, or the most likely value."""
    if worded.counted is not None:
        return _("Lowest"), _("Highest"), _("Best estimate")
    if worded.ask_range:
        return _("Lowest most likely value"), _("Highest most likely value"), *_boxes(worded)[:3]
    state = {"state": worded.states[worded.normal]}
    return (
        _("Lowest for “{state}”").format(**state),
        _("Highest for “{state}”").format(**state),
        *_boxes(worded),
    )


def _boxes(worded: WordedVariable) -> tuple[str, ...]:
    if worded.counted is not None:
        return (_("Of 100"),)
    groups = tuple(_("In “%s”") % state for state in worded.states)
    ends = (_("Most likely"), _("8 in 10 from"), _("Up to")) if worded.ask_range else ()
    return ends + groups
