"""What stage 3 asks of the planner that `bnbuild` passes in, and the order of a list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from elicitation.maths.groups import NO_GROUP
from elicitation.models import Round, Study
from probabilities.maths.answers import Question, RowAnswer
from probabilities.maths.questions import core_questions, determining_questions
from probabilities.maths.waves import LONGEST_RUN
from structure.handover import ChosenStructure
from structure.maths.graph import Structure

FIGURES_WANTED = 10  # The panel is asked no more published rows than this.


@dataclass(frozen=True)
class Assignee:
    """One panellist, as the planner is told of them."""

    id: str  # As in `Answer.panellist`.
    room: int  # How many more questions they may be given.
    outside: frozenset[str]  # Variables' names.
    held: frozenset[Question]  # Their answer is expected.
    passed: frozenset[Question]  # Skipped, or outside their expertise.
    group: str = NO_GROUP


class Planner(Protocol):
    def published(self, study: Study, chosen: ChosenStructure) -> set[Question]:
        """Those that a figure from another population answers. The rest may be asked blind."""

    def kept(self, study: Study, chosen: ChosenStructure) -> set[str]:
        """The variables whose tables have another source, and which are therefore not asked."""

    def source_problems(self, study: Study, chosen: ChosenStructure) -> list[str]:
        """A sentence for each kept table that no longer fits its variable."""

    def local_figures(self, study: Study, chosen: ChosenStructure) -> int:
        """How many published figures come from the study's own population."""

    def missing(
        self, study: Study, chosen: ChosenStructure, answers: list[RowAnswer]
    ) -> list[Question]:
        """Those for want of which a build from these answers would fail."""

    def disputed(
        self, study: Study, chosen: ChosenStructure, answers: list[RowAnswer]
    ) -> list[Question]:
        """Those with a figure, beginning with the one whose disagreement most moves the targets."""

    def choose(
        self,
        round_: Round,
        chosen: ChosenStructure,
        answers: list[RowAnswer],
        assignees: Sequence[Assignee],
    ) -> dict[str, list[Question]]:
        """Each assignee's further questions, by its id, in the order in which to ask them."""

    def fitted(
        self,
        study: Study,
        chosen: ChosenStructure,
        answers: list[RowAnswer],
        questions: Iterable[Question],
    ) -> dict[Question, NDArray[np.float64]]:
        """By state: the probability as a build would give it, then any ends of its 90% interval.

        Raises `InputError` if no build could be made for a reason other than missing answers.
        """


def single_cause_questions(structure: Structure) -> list[Question]:
    """Only the planner can tell which causes come together in real patients."""
    questions = (q for name in structure.order for q in determining_questions(structure, name))
    return in_order(structure, questions)


def opening_questions(study: Study, chosen: ChosenStructure, planner: Planner) -> list[Question]:
    """Those that a planned round starts with."""
    simple = set(single_cause_questions(chosen.structure)) - planner.published(study, chosen)
    kept = planner.kept(study, chosen)
    simple = {question for question in simple if question.variable not in kept}
    return in_order(chosen.structure, {*simple, *planner.missing(study, chosen, [])})


def in_order(structure: Structure, questions: Iterable[Question]) -> list[Question]:
    """A variable's questions together, simplest first."""
    core = {question: i for i, question in enumerate(core_questions(structure))}
    variables = {question.variable: i for question, i in core.items()}
    return sorted(questions, key=lambda q: (variables[q.variable], core.get(q, len(core)), q))


def continued(start: Sequence[Question], further: Iterable[Question]) -> list[Question]:
    """In their own order, but finishing the variable in hand and breaking any long run."""
    whole, left = list(start), [question for question in further if question not in start]
    if start:
        left.sort(key=lambda question: question.variable != start[-1].variable)
    while left:
        run = [question.variable for question in whole[-LONGEST_RUN:]]
        place = next((i for i, q in enumerate(left) if run.count(q.variable) < LONGEST_RUN), 0)
        whole.append(left.pop(place))
    return whole
