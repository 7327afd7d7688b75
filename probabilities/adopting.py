"""A typed answers.csv as final rounds."""

from collections import defaultdict
from typing import Any

from elicitation.files.folder import StudyFolder
from elicitation.models import Study, User
from elicitation.transfer.people import Typed
from elicitation.transfer.registry import Store
from elicitation.transfer.rounds import typed_round
from probabilities.files.answers import read_answers
from probabilities.items import STAGE, context_for, item_for, key_of
from structure.files.study import read_structure
from structure.handover import chosen_structure


def typed_answers(folder: StudyFolder) -> Store | None:
    """Each person's latest answers, in the rounds in which they were given."""
    answers = read_answers(folder, read_structure(folder)) if folder.has("answers") else ()

    def store(study: Study, by: User) -> None:
        chosen = chosen_structure(study)
        assert chosen  # The same structure was stored just before.
        people = Typed()
        for number in sorted({answer.round for answer in answers}):
            given = [answer for answer in answers if answer.round == number]
            said: dict[str, dict[str, Any]] = defaultdict(dict)
            for answer in given:
                said[answer.panellist][key_of(chosen, answer.question)] = answer.value.to_json()
            questions = sorted({answer.question for answer in given})
            typed_round(
                study,
                STAGE,
                items=[item_for(chosen, question) for question in questions],
                context=context_for(study, chosen, planned=False, budget=len(questions)).as_json(),
                people=people.people(said),
                panel_size=len(said),
            )

    return store if answers else None
