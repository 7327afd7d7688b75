"""The JSON that stage 3's rounds and items keep."""

from typing import Self

import msgspec
from django.db.models import Q

from elicitation.models import Outcome, Round
from elicitation.models.ids import Ids
from elicitation.stored import Context, Payload, Snapshot, Stored
from probabilities.maths.feedback import FittedShare
from probabilities.maths.summary import AnswerSpread
from structure.maths.graph import Link
from variables.maths.definitions import Definition
from variables.stored import Variable


class QuestionPayload(Payload, frozen=True):
    variable: int
    given: list[tuple[int, int]]  # Each parent's id, and the place of its state.
    # The key of the question that this one is compared with: usual care, or every cause normal.
    usual: str | None = None
    reference: str | None = None


class Discussion(Context, frozen=True, kw_only=True):
    """Whether everyone answers the same few questions, having seen the group's figures."""

    discussion: bool = False
    asked_again: bool = False  # Or, with no discussion, questions that the team sent back.


class SentBack(Discussion, frozen=True):
    """A draft's context, once the team has chosen questions to ask again."""

    sent_back: tuple[str, ...] = ()


class Workload(Discussion, frozen=True):
    """The part of the context that assigning needs. It is quick to read in any study."""

    planned: bool  # Whether the planner chooses questions as answers come.
    budget: int  # Questions for each panellist.

    @classmethod
    def set_budget(cls, round_: Round, budget: int) -> None:
        round_.context |= cls.of(round_).replace(budget=budget).as_json()


class WordedVariable(Stored, frozen=True, rename="camel"):
    name: str
    question: str
    states: tuple[str, ...]
    normal: int
    phrases: list[str]
    ask: str
    treatment: bool
    counted: int | None = None  # Of two states, the one that is asked about.
    # Only a ranked variable has these.
    ask_range: str | None = None
    unit: str | None = None
    cuts: tuple[int | float, ...] | None = None


class RoundWording(Stored, frozen=True):
    alone: str  # How a question opens when it gives no causes.
    described: str
    assume: str
    variables: dict[str, WordedVariable]  # By id.


class ProbabilitiesContext(Workload, frozen=True):
    outcome: int
    links: tuple[Link, ...]
    states_keys: dict[str, str]  # By name.
    definitions: dict[str, Definition]  # By id.
    wording: RoundWording

    @staticmethod
    def definition(round_: Round, variable: int) -> Definition:
        """Saving an answer needs one definition, so this reads no other."""
        return msgspec.convert(round_.context["definitions"][str(variable)], Definition)

    def remapped(self, ids: Ids) -> Self:
        pks = self.definitions.keys() | self.wording.variables.keys()
        new = {pk: str(ids.mention(Variable, int(pk))) for pk in pks}
        worded = {new[pk]: variable for pk, variable in self.wording.variables.items()}
        return self.replace(
            outcome=ids.row(Outcome, self.outcome),
            states_keys={name: ids.key(Variable, key) for name, key in self.states_keys.items()},
            definitions={new[pk]: variable for pk, variable in self.definitions.items()},
            wording=self.wording.replace(variables=worded),
        )


class QuestionResult(Stored, frozen=True):
    key: str
    label: str
    quorum: bool
    answers: int
    never_offer: int | None  # None where too few answered to say.
    outliers: int
    camps: bool
    spreads: tuple[AnswerSpread, ...]
    fitted: tuple[FittedShare, ...] = ()  # By state shown. A snapshot from 0.1.0 has none.


class ProbabilitiesSnapshot(Snapshot, frozen=True):
    questions: list[QuestionResult]

    def remapped(self, ids: Ids) -> Self:
        return self.replace(questions=[q.replace(key=ids.hashed[q.key]) for q in self.questions])


def about_variable(pk: int) -> Q:
    """Selects the items or amendments that concern one variable's table."""
    return Q(payload__variable=pk)
