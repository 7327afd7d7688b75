"""A typed answers.csv as final rounds."""

from collections import defaultdict
from typing import Any

import numpy as np

from elicitation.files.folder import StudyFolder
from elicitation.models import Study, User
from elicitation.transfer.people import Typed
from elicitation.transfer.registry import Store
from elicitation.transfer.rounds import typed_round
from probabilities.files.answers import read_answers
from probabilities.items import STAGE, context_for, item_for, key_of
from probabilities.maths.answers import NeverOffer, Range, Shares
from structure.files.study import read_structure
from structure.handover import chosen_structure
from variables.maths.definitions import Definition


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
                value = _stored(chosen.structure[answer.question.variable], answer.value)
                said[answer.panellist][key_of(chosen, answer.question)] = value
            questions = sorted({answer.question for answer in given})
            typed_round(
                study,
                STAGE,
                items=[item_for(chosen, question) for question in questions],
                context=context_for(study, chosen) | {"planned": False, "budget": len(questions)},
                people=people.people(said),
                panel_size=len(said),
            )

    return store if answers else None


def _stored(variable: Definition, value: Shares | Range | NeverOffer) -> dict[str, Any]:
    if isinstance(value, Shares):
        return {"shares": [100 * share for share in value.proportions]}
    if isinstance(value, NeverOffer):
        return {"never": True}
    cuts = variable.cut_points or (0, 100)
    points = [value.most_likely, value.low, value.high]
    mode, *ends = np.interp(points, np.linspace(0, 100, len(cuts)), cuts).tolist()
    return {"range": [mode, *sorted(ends)]}
