"""Stage 3: how common each thing is, among patients described by its causes."""

import math
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from elicitation.errors import InputError
from elicitation.jobs import Progress
from elicitation.models import Item, Job, Round, Study
from elicitation.models.round import State
from elicitation.registry import Plugin, Status, Step
from elicitation.rounds.actions.outcomes import is_stale
from elicitation.rounds.navigation import Tab, after, latest_results, stage_tabs
from elicitation.rounds.queries.sheet import AnswerSheet, Spread
from elicitation.rounds.stage import Plan, Stage
from probabilities import api, wording
from probabilities.actions.assigning import assign_questions
from probabilities.actions.lists import list_for
from probabilities.exchange import report
from probabilities.exchange.transfer import ProbabilitiesTransfer
from probabilities.files.sections import rules
from probabilities.maths.answers import AnswerError, Question, read_value
from probabilities.maths.questions import core_questions
from probabilities.queries.answers import answers_for, finished_rounds, rows_of
from probabilities.queries.discussion import (
    SECONDS_TO_DISCUSS,
    discussion_draft,
    is_discussion,
    plan_discussion,
)
from probabilities.queries.items import STAGE, context_for, definition_in, item_for
from probabilities.queries.measures import measures
from probabilities.queries.planner import FIGURES_WANTED, Planner, opening_questions
from probabilities.queries.snapshot import take_snapshot
from probabilities.queries.status import (
    IN_USE,
    coverage,
    never_asked,
    sent_back,
    unsettled,
    verdict,
    why_answers_stale,
    why_round_stale,
)
from probabilities.queries.training import EXERCISES, SECONDS_EACH, exercises_owed
from probabilities.stored import QuestionResult
from structure.handover import ChosenStructure, chosen_structure, sharing_for, why_structure_stale
from structure.maths.cost import SECONDS_PER_QUESTION

MOST_NAMED = 5


class ProbabilitiesStage(Stage):
    key = STAGE
    title = gettext_lazy("Probabilities")
    order = 30
    purpose = "The panel gives the figures from which each variable's table is fitted."
    task = gettext_lazy("Say how common things are")
    seconds_per_item = SECONDS_PER_QUESTION
    summary_queue = Job.Queue.HEAVY
    preview_pages = ("answer", "training")

    def __init__(self, planner: Planner) -> None:
        self.planner = planner

    def needed_questions(self, study: Study, chosen: ChosenStructure) -> list[Question]:
        """The fewest from which, with the published figures, the network can be built."""
        return self.planner.missing(study, chosen, [])

    def status_between_rounds(self, study: Study) -> Status:
        was_asked = finished_rounds(study).filter(snapshot__isnull=False).exists()
        chosen, stale = chosen_structure(study), bool(self.why_stale(study))
        if chosen is None or why_structure_stale(study):
            summary = _("Waiting for the structure to be confirmed.")
            return Status(summary, stale=stale)
        if problems := self.planner.source_problems(study, chosen):
            url = reverse("bnbuild:sources", args=[study.pk])
            step = Step(_("A kept table needs a new source."), _("Sources"), url, edits=True)
            return Status(" ".join(problems[:MOST_NAMED]), step, stale=stale)
        if self.planner.kept(study, chosen) == set(chosen.rows):
            return Status(_("Every table is kept, so there is nothing to ask."), done=True)
        count = len(never_asked(study, chosen, self.planner))
        if was_asked and not count:
            return self._after_asking(study, chosen)
        summary = ngettext(
            "%(count)s question that the network needs has not been asked.",
            "%(count)s questions that the network needs have not been asked.",
            count,
        )
        text = (
            _("The variables or links have changed. Ask the panel the new questions.")
            if was_asked
            else _("Ask the panel for the probabilities.")
            + _invitation(study, chosen, self.planner)
        )
        step = self.new_round_step(study, text)
        return Status(summary % {"count": count}, step, stale=stale)

    def why_stale(self, study: Study) -> str:
        return why_answers_stale(study, self.planner)

    def why_round_stale(self, round_: Round) -> str:
        return why_round_stale(round_)

    def _after_asking(self, study: Study, chosen: ChosenStructure) -> Status:
        answers = answers_for(study, chosen)
        if not (missing := self.planner.missing(study, chosen, answers)):
            return Status(_("The answers are enough to build the network."), done=True)
        summary = ngettext(
            "%(count)s question that the network needs has no figure.",
            "%(count)s questions that the network needs have no figure.",
            len(missing),
        )
        text = _(
            "The network cannot be built without more figures on %(names)s. Run a further round, "
            "and invite someone who can answer if nobody on the panel can."
        ) % {"names": _named({question.variable for question in missing})}
        return Status(summary % {"count": len(missing)}, self.new_round_step(study, text))

    def plan(self, study: Study) -> Plan:
        chosen = chosen_structure(study)
        if chosen is None or is_stale(chosen.outcome):
            raise InputError(_("Confirm the structure before you ask for probabilities."))
        if draft := discussion_draft(study):
            return plan_discussion(draft, chosen)
        if problems := self.planner.source_problems(study, chosen):
            raise InputError(*problems)
        kept = self.planner.kept(study, chosen)
        opening = opening_questions(study, chosen, self.planner)
        if not opening:
            raise InputError(_("No variable is left to the panel. Reopen some under “Sources”."))
        again = sent_back(study, chosen)
        if unasked := kept.intersection(question.variable for question in again):
            problem = _("Leave %(names)s to the panel, under “Sources”, before you ask again.")
            raise InputError(problem % {"names": _named(unasked)})
        questions = again or unsettled(study, chosen, self.planner) or opening
        planned = not again and (questions == opening or not finished_rounds(study).exists())
        if planned:
            questions = opening
        count = len(self.needed_questions(study, chosen) if planned else questions)
        sharing, minutes = sharing_for(study), study.method.minutes_each
        budget = sharing.questions_in(minutes)
        if kept and planned:  # A few variables must not fill the time that was meant for them all.
            core = [q for q in core_questions(chosen.structure) if q.variable not in kept]
            budget = min(budget, max(len(core), count))
        summary = (
            _("Questions sent back to the panel: %(count)s.")
            if again
            else _(
                "Questions that the network needs: %(count)s. "
                "The rest of the time goes to those that tell most, chosen as answers come."
            )
            if planned
            else _("Questions that are new or lack a figure: %(count)s.")
        )
        invitation = (
            "" if finished_rounds(study).exists() else _invitation(study, chosen, self.planner)
        )
        context = context_for(study, chosen, planned=planned, budget=budget)
        return Plan(
            [item_for(chosen, question, study.language) for question in questions],
            summary % {"count": count} + f" {verdict(count, sharing, minutes)}" + invitation,
            context.replace(asked_again=bool(again)).as_json(),
            warm_up_seconds=0 if finished_rounds(study).exists() else len(EXERCISES) * SECONDS_EACH,
            pages=_pages(study),
            seconds_each=_most_each(chosen, kept, len(questions), planned, budget)
            * sharing.seconds,
        )

    def summarise(self, round_: Round, progress: Progress) -> dict[str, Any]:
        return take_snapshot(round_, self.planner, progress).as_json()

    def assign(self, round_: Round, people: Sequence[UUID]) -> None:
        if not is_discussion(round_):
            assign_questions(round_, people, self.planner)

    def items_for(self, round_: Round, person: UUID) -> list[Item]:
        """Any other item of the round is accepted too, since a page may hold an older list."""
        return list(round_.items.all()) if is_discussion(round_) else list_for(round_, person)

    def coverage(self, round_: Round) -> str:
        return coverage(round_, self.planner) if round_.state in (State.OPEN, State.CLOSED) else ""

    def clean(self, round_: Round, item: Item, value: Any) -> Any:
        try:
            return read_value(definition_in(round_, item), value).to_json()
        except AnswerError as error:
            raise wording.refusal(error) from None

    def describe(self, sheet: AnswerSheet, item: Item, value: Any) -> str:
        variable = definition_in(sheet.round, item)
        return wording.answer_text(variable, read_value(variable, value))

    def seconds_left(self, sheet: AnswerSheet) -> float:
        if is_discussion(sheet.round):
            return len(sheet.unsettled) * SECONDS_TO_DISCUSS
        return super().seconds_left(sheet) + exercises_owed(sheet) * SECONDS_EACH

    def spreads(self, round_: Round) -> dict[str, Spread]:
        spreads = {}
        for row in rows_of(round_):
            lines = [wording.spread_text(s, is_alone=len(row.spreads) == 1) for s in row.spreads]
            if not lines and row.answers:
                lines = [_fitted_line(row)]
            if row.never_offer:
                never = ngettext(
                    "%(count)s would never offer this",
                    "%(count)s would never offer this",
                    row.never_offer,
                )
                lines.append(never % {"count": row.never_offer})
            if lines:
                spreads[row.key] = Spread("\n".join(lines))
        return spreads


def _fitted_line(row: QuestionResult) -> str:
    """In place of a spread, which needs three figures."""
    count = ngettext(
        "%(count)s answer, too few to show a spread.",
        "%(count)s answers, too few to show a spread.",
        row.answers,
    )
    lines = [
        wording.named_figure(
            share.of, wording.rounded_frequency(share.fitted), is_alone=len(row.fitted) == 1
        )
        for share in row.fitted
    ]
    if lines:
        lines.append(_("This is fitted from the answers to this and related questions."))
    return "\n".join([*lines, count % {"count": row.answers}])


def _named(variables: set[str]) -> str:
    names = [f"“{name}”" for name in sorted(variables)]
    return ", ".join(names[:MOST_NAMED] + ["…"] * (len(names) > MOST_NAMED))


def _invitation(study: Study, chosen: ChosenStructure, planner: Planner) -> str:
    if planner.local_figures(study, chosen) >= FIGURES_WANTED:
        return ""
    return " " + _(
        "If you can, enter about ten published figures from the study's own population before "
        "the round opens. They show a bias that the whole panel shares, so that it can be removed."
    )


def _pages(study: Study) -> tuple[tuple[str, str], ...]:
    return (
        (_("Choose each table's source"), reverse("bnbuild:sources", args=[study.pk])),
        (_("Plan the panel's minutes"), reverse("probabilities:minutes", args=[study.pk])),
        (
            _("Check the panel against published figures"),
            reverse("bnbuild:published", args=[study.pk]),
        ),
        (_("Proofread the questions"), reverse("probabilities:proofread", args=[study.pk])),
    )


def _most_each(
    chosen: ChosenStructure, kept: set[str], questions: int, planned: bool, budget: int
) -> int:
    structure = chosen.structure
    rows = sum(
        math.prod(len(structure[parent].states) for parent in structure.parents(name))
        for name in structure.order
        if name not in kept
    )
    return min(rows if planned else questions, budget)


# `bnbuild` adds the stage, its booklets and its chapter of the example, as they need its planner.
plugin = Plugin(
    tabs=[
        *stage_tabs(STAGE),
        Tab(
            STAGE,
            30,
            "Minutes",
            "probabilities:minutes",
            when=after("structure"),
            manual="probabilities#set-the-minutes",
        ),
        Tab(
            STAGE,
            40,
            "Proofread",
            "probabilities:proofread",
            when=after("structure"),
            manual="probabilities#proofread-the-questions",
        ),
        Tab(
            STAGE,
            95,
            "Discussion",
            "probabilities:discussion",
            when=latest_results(STAGE),
            manual="probabilities#discuss-the-figures",
        ),
    ],
    results={STAGE: api.round_results},
    measures={STAGE: measures},
    transfer=ProbabilitiesTransfer(),
    in_use=IN_USE,
    rules={STAGE: rules},
    samples=report.samples,
    rules_used=report.rules_used,
    sections={75: report.discussions},
    api=api.urlpatterns,
)
