"""Stage 4 on paper: each scenario, then what is asked about it."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from elicitation.exchange.paper.booklets import Paper, PaperQuestion, TypedBoxes
from elicitation.models import Panellist
from probabilities.wording import notation, state_name
from validation.stored import TargetPayload, ValidationContext
from variables.maths.definitions import Category


class ValidationPaper(Paper):
    letter = "C"

    def instructions(self) -> list[str]:
        meaning = ValidationContext.of(self.round).improvement
        return [
            _("Think of 100 %(cases)s like each one described, and write a number from 0 to 100.")
            % self.round.study.nouns,
            _("For something rare, write it like 1 in 500."),
            _("Where a question has several boxes, they must total 100."),
            *([_("Improving means: %s") % meaning] if meaning else []),
        ]

    def questions(self, person: Panellist) -> Iterator[PaperQuestion]:
        scenarios = {each.key: each for each in ValidationContext.of(self.round).scenarios}
        for item in self.round.items.all():
            asked = TargetPayload.of(item)
            scenario = scenarios[asked.scenario]
            findings = [f"• {name}: {state_name(state)}" for name, state in scenario.findings]
            is_treatment = asked.category == Category.TREATMENT
            if is_treatment:
                ask = _("How many improve with “%s”?") % asked.name
            else:
                ask = _("To how many of them does “%(name)s” apply?") % {"name": asked.name}
            yield PaperQuestion(
                item,
                scenario.title,
                ask,
                tuple(_("%s, of 100") % state_name(state) for state in asked.states),
                asked.question,
                "\n".join([scenario.vignette, *findings]).strip(),
            )

    def value(self, question: PaperQuestion, typed: TypedBoxes) -> list[float]:
        written = notation(self.round.study.language)
        return self.cleaned(question, [written.share_in(typed, box) for box in question.boxes])
