"""The discussion round, held in a room."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from elicitation.errors import InputError
from elicitation.languages import in_language
from elicitation.models import Round, Study, User
from elicitation.models.round import UNFINISHED, State
from elicitation.rounds.workshops.stage import Counts, FigureStage, Summary, Topic, Verdict
from probabilities import wording
from probabilities.actions.discussion import draft_discussion
from probabilities.maths.answers import Question, figures_among, read_value
from probabilities.maths.summary import NO_NOISE, summarise
from probabilities.queries import room
from probabilities.queries.answers import answers_for, finished_rounds
from probabilities.queries.discussion import discussion_questions
from probabilities.queries.items import definition_in
from probabilities.stage import ProbabilitiesStage
from probabilities.stored import SentBack
from probabilities.stored_votes import Patient, VoteSummary
from structure.handover import chosen_structure
from variables.handover import StageOnVariables

REPLACED, OUTWEIGHED = "replaced", "outweighed"


class ProbabilitiesWorkshop(ProbabilitiesStage, StageOnVariables, FigureStage):
    """`bnbuild` completes it, since only a network can say what a change does to a patient."""

    ballot_template = "probabilities/room/ballot.html"
    slide_template = "probabilities/room/slide.html"

    @abstractmethod
    def patient_moved(
        self, round_: Round, question: Question, row: NDArray[np.float64]
    ) -> Patient | None:
        """Whom it would affect most if the question's row became this."""

    def draft_for_workshop(self, study: Study, by: User) -> Round:
        """A draft for which nobody has chosen questions gives way to a discussion."""
        round_ = super().draft_for_workshop(study, by)
        if round_.state != State.DRAFT or not finished_rounds(study).exists():
            return round_
        if not SentBack.of(round_).sent_back:
            round_.delete()
        return draft_discussion(study=study, by=by, planner=self.planner)

    def agenda(self, study: Study) -> list[Topic]:
        round_ = study.rounds.filter(stage=self.key, state__in=UNFINISHED).first()
        chosen = chosen_structure(study)
        if not (round_ and chosen):
            raise InputError(_("Confirm the structure before you ask for probabilities."))
        earlier = Counter[Question]()
        for answer in answers_for(study, chosen):
            so_far = earlier[answer.question]
            earlier[answer.question] = len(answer.replaced) if answer.discussed else so_far + 1
        return [
            Topic(
                key=key,
                label=wording.label(chosen.structure, question),
                ask=room.ask(chosen.structure[question.variable], study),
                prompt=_("What could make it lower, and what could make it higher?"),
                choices=(),
                term_ids=(chosen.rows[question.variable].pk,),
                before=(earlier[question],),
                stakes=1 / place,
            )
            for place, (key, question) in enumerate(discussion_questions(round_).items(), 1)
        ]

    def judge(self, round_: Round, counts: Counts, before: Counts | None = None) -> Verdict:
        """As `latest_of` will treat the answers."""
        is_outweighed = 2 * sum(counts) < sum(before or ())
        return self.verdict_coded(round_, OUTWEIGHED if is_outweighed else REPLACED)

    def verdict_coded(self, round_: Round, code: str) -> Verdict:
        if code == OUTWEIGHED:
            decision = _("Under half as many answered, so the earlier figures stand")
            return Verdict(code, False, decision, outweighed=True)
        return Verdict(code, True, _("These answers replace the earlier ones"))

    def best_figures(self, value: Any) -> object:
        return value.get("shares") or value.get("range", [None])[0]

    def summarise_vote(self, round_: Round, key: str, values: Sequence[Any]) -> Summary:
        variable = definition_in(round_, round_.items.get(key=key))
        said = summarise(variable, values, round_.method, round_.smallest_group, NO_NOISE)
        summary = VoteSummary(said.spreads, said.never_offer or 0)
        if not said.spreads:
            return summary.as_json()
        figures = figures_among(read_value(variable, value) for value in values)
        row = np.median([f.as_shares(len(variable.states)).proportions for f in figures], axis=0)
        with in_language(round_.study.language):
            patient = self.patient_moved(round_, discussion_questions(round_)[key], row)
        limits = room.usual_limits(variable, figures, round_.smallest_group)
        return summary.replace(limits=limits, patient=patient).as_json()

    def ballot_details(self, round_: Round, key: str) -> dict[str, Any]:
        return room.ballot(round_, key)

    def slide_details(self, round_: Round, key: str, summary: Summary | None) -> dict[str, Any]:
        return room.slide(round_, key, None if summary is None else VoteSummary.read(summary))

    def summary_text(self, round_: Round, key: str, summary: Summary | None) -> str:
        shown = self.slide_details(round_, key, summary)
        lines = shown["before" if summary is None else "after"].lines
        return "; ".join([*lines, *filter(None, [shown["change"]])])
