"""The discussion round: its questions, and what the panel is shown beside each."""

from elicitation.models import Round
from probabilities.maths.answers import Question
from probabilities.queries.answers import asked_questions
from probabilities.queries.items import chosen_in, still_applying
from probabilities.stored import Discussion, SentBack
from structure.handover import chosen_structure


def is_discussion(round_: Round) -> bool:
    return Discussion.of(round_).discussion


def discussion_questions(round_: Round) -> dict[str, Question]:
    """By key, in the order asked: those chosen for a draft, or those that the round opened with."""
    if round_.opened_at:
        return still_applying(chosen_in(round_), round_.items.all())
    chosen = chosen_structure(round_.study)
    asked = asked_questions(round_.study, chosen) if chosen else {}
    return {key: asked[key] for key in SentBack.of(round_).sent_back if key in asked}
