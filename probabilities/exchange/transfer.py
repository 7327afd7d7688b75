"""Stage 3 in a study folder, exported or typed."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any
from uuid import UUID

from elicitation.exchange.transfer.base import Record, Store
from elicitation.exchange.transfer.people import (
    AnswerSet,
    TypedPanel,
    labelled,
    people_in,
)
from elicitation.exchange.transfer.rounds import final_rounds, settled_people, typed_round
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import read_groups
from elicitation.maths.settings import MethodSettings
from elicitation.models import Item, Round, Study, User
from elicitation.models.ids import Ids
from probabilities.files.answers import ANSWERS, given_text, read_every_answer
from probabilities.maths.answers import DISCUSSED, read_value
from probabilities.queries.answers import (
    asked_questions,
    is_discussed,
    replaced_before,
    settings_for,
    standing_items,
)
from probabilities.queries.items import (
    STAGE,
    chosen_in,
    context_for,
    item_for,
    key_of,
    still_applying,
)
from probabilities.stored import ProbabilitiesContext, ProbabilitiesSnapshot
from structure.files.study import read_structure
from structure.handover import chosen_structure
from variables.handover import OnVariables
from variables.maths.definitions import Definition


def typed_answers(folder: StudyFolder) -> Store | None:
    """Every answer, in the round in which it was given."""
    answers = read_every_answer(folder, read_structure(folder)) if folder.has("answers") else ()

    def store(study: Study, by: User) -> None:
        chosen = chosen_structure(study)
        assert chosen  # The same structure was stored just before.
        people = TypedPanel(read_groups(folder))
        for number in sorted({answer.round for answer in answers}):
            given = [answer for answer in answers if answer.round == number]
            said: dict[str, dict[str, Any]] = defaultdict(dict)
            discussion = all(answer.discussed for answer in given)
            for answer in given:
                mark = {DISCUSSED: True} if answer.discussed and not discussion else {}
                value = answer.value.to_json() | mark
                said[answer.panellist][key_of(chosen, answer.question)] = value
            questions = sorted({answer.question for answer in given})
            typed_round(
                study,
                STAGE,
                items=[item_for(chosen, question, study.language) for question in questions],
                context=context_for(
                    study, chosen, planned=False, budget=len(questions), discussion=discussion
                ).as_json(),
                people=people.people(said),
                panel_size=len(said),
            )

    return store if answers else None


def _cells(variable: Definition, value: Record) -> list[tuple[str, ...]]:
    return read_value(variable, value).cells(variable)


class ProbabilitiesTransfer(OnVariables):
    stage, typed_tables = STAGE, ("answers",)

    def translate_round(self, record: Record, ids: Ids) -> None:
        """A question's key is a hash of ids, so it is made again from the frozen structure."""
        items = [Item(key=item["key"], payload=item["payload"]) for item in record["items"]]
        questions = still_applying(chosen_in(Round(context=record["context"])), items)
        record["context"] = ProbabilitiesContext.read(record["context"]).remapped(ids).as_json()
        chosen = chosen_in(Round(context=record["context"]))
        for item in record["items"]:
            made = item_for(chosen, questions[item["key"]])
            ids.hashed[item["key"]], item["payload"] = made.key, made.payload
        record["snapshot"] = ProbabilitiesSnapshot.read(record["snapshot"]).remapped(ids).as_json()

    def key(self, key: str, ids: Ids) -> str:
        return ids.hashed[key]

    def settle(self, round_: Round, people: list[AnswerSet]) -> list[AnswerSet]:
        """New labels would count a replaced answer twice, and "outside my expertise" is private.

        The answers that a discussion began with stay, as it replaces them by question.
        """
        chosen = chosen_structure(round_.study)
        questions = asked_questions(round_.study, chosen) if chosen else {}

        def about(given_in: Round, key: str, value: Any) -> object:
            return questions.get(key, key), is_discussed(given_in, value)

        replaced: dict[UUID, set[object]] = defaultdict(set)
        for later in final_rounds(round_.study, STAGE):
            for person in people_in(later) if later.number > round_.number else ():
                replaced[person.pseudonym] |= {
                    about(later, *said) for said in person.answers.items()
                }
        since = replaced_before(round_.study, chosen) if chosen else {}
        for_all = {(question, False) for question, n in since.items() if round_.number < n}
        for person in people:
            gone = replaced[person.pseudonym] | for_all
            person.by_ballot = {
                ballot: {k: v for k, v in said.items() if v and about(round_, k, v) not in gone}
                for ballot, said in person.by_ballot.items()
            }
        return people

    def tables(self, study: Study) -> dict[str, str]:
        chosen, rounds = chosen_structure(study), final_rounds(study, STAGE)
        if not (chosen and rounds):
            return {}
        rows: list[list[Any]] = []
        for round_ in rounds:
            questions = still_applying(chosen, standing_items([round_]))
            people = (
                (
                    person.group,
                    [
                        (
                            question.variable,
                            given_text(question.given),
                            *cells,
                            "yes" if is_discussed(round_, value) else "no",
                        )
                        for key, value in person.answers.items()
                        if (question := questions.get(key))
                        for cells in _cells(chosen.structure[question.variable], value)
                    ],
                )
                for person in settled_people(round_)
            )
            rows += labelled(round_, people)
        return ANSWERS.write(rows)

    def settings(self, study: Study) -> MethodSettings | None:
        return settings_for(study) if chosen_structure(study) else None

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        return [lambda: typed_answers(folder)]
