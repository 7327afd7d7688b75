"""The discussion round: its questions, and what the panel is shown beside each."""

from dataclasses import dataclass, field
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.models import Round, Study
from elicitation.models.round import State
from elicitation.rounds.queries.responses import comments_by_key
from elicitation.rounds.stage import Plan, stage_of, stages
from probabilities.maths.answers import Question
from probabilities.queries.answers import asked_questions, finished_rounds, rows_of
from probabilities.queries.items import (
    STAGE,
    chosen_in,
    context_for,
    item_for,
    key_of,
    still_applying,
)
from probabilities.stored import Discussion, QuestionResult, SentBack
from probabilities.wording import label
from structure.handover import ChosenStructure, chosen_structure

SECONDS_TO_DISCUSS = 60  # To read what the panel said, and give three figures.


def is_discussion(round_: Round) -> bool:
    return Discussion.of(round_).discussion


def discussion_draft(study: Study) -> Round | None:
    return next(filter(is_discussion, study.rounds.filter(stage=STAGE, opened_at=None)), None)


def discussable(study: Study) -> dict[str, Question]:
    """By key, every question that a finished round asked about a table that is the panel's."""
    if not (chosen := chosen_structure(study)):
        return {}
    stage: Any = stages()[STAGE]  # Its class imports this module.
    kept, asked = stage.planner.kept(study, chosen), asked_questions(study, chosen)
    return {key_of(chosen, q): q for q in asked.values() if q.variable not in kept}


def question_labels(study: Study) -> dict[str, str]:
    """Of those questions, by key, in alphabetical order."""
    if not (chosen := chosen_structure(study)):
        return {}
    labels = {key: label(chosen.structure, q) for key, q in discussable(study).items()}
    return dict(sorted(labels.items(), key=lambda pair: pair[1]))


def discussion_questions(round_: Round) -> dict[str, Question]:
    """By key, in the order asked: those chosen for a draft, or those that the round opened with."""
    if round_.opened_at:
        return still_applying(chosen_in(round_), round_.items.all())
    asked = discussable(round_.study)
    return {key: asked[key] for key in SentBack.of(round_).sent_back if key in asked}


def unreleased(study: Study) -> list[Round]:
    """A discussion waits for these, as the team reads the comments before it releases them."""
    return list(finished_rounds(study).exclude(state=State.RELEASED))


def plan_discussion(draft: Round, chosen: ChosenStructure) -> Plan:
    study = draft.study
    if waiting := unreleased(study):
        text = _("Release round %(number)s first, so that the panel sees its figures and comments.")
        raise InputError(*(text % {"number": round_.number} for round_ in waiting))
    if not (questions := discussion_questions(draft).values()):
        raise InputError(_("The questions to discuss no longer apply. Discard this draft."))
    url = reverse("probabilities:discussion", args=[study.pk])
    return Plan(
        [item_for(chosen, question, study.language) for question in questions],
        _("Questions to discuss: %(count)s.") % {"count": len(questions)},
        context_for(study, chosen, planned=False, budget=0, discussion=True).as_json(),
        pages=((_("Change the questions"), url),),
        seconds_each=len(questions) * SECONDS_TO_DISCUSS,
    )


@dataclass
class Briefing:
    """What the panel said of one question, in the last released round that asked it."""

    result: QuestionResult | None = None
    text: str = ""
    reasons: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return [*self.text.splitlines(), *(f"“{reason}”" for reason in self.reasons)]


def briefings(round_: Round) -> dict[str, Briefing]:
    """By key. Rounds are never pooled, as that would give away the answers between them."""
    found = {key: Briefing() for key in discussion_questions(round_)}
    released = finished_rounds(round_.study).filter(state=State.RELEASED, number__lt=round_.number)
    for earlier in released:
        spreads, comments = stage_of(earlier).spreads(earlier), comments_by_key(earlier)
        for row in rows_of(earlier):
            if own := found.get(row.key):
                own.reasons = comments.get(row.key, own.reasons)
                if row.key in spreads:
                    own.result, own.text = row, spreads[row.key].text
    return found
