"""What stage 3 asks of a planner. `bnbuild`, which has the estimator, passes one in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from elicitation.models import Round, Study
from probabilities.maths.answers import Answer, Question
from structure.handover import ChosenStructure

FIGURES_WANTED = 10  # The panel is asked no more published rows than this.


@dataclass(frozen=True)
class Seat:
    """One panellist, as the planner is told of them."""

    id: str  # As in `Answer.panellist`.
    room: int  # How many more questions they may be given.
    outside: frozenset[str]  # Variables' names.
    held: frozenset[Question]  # Their answer is expected.
    passed: frozenset[Question]  # Skipped, or outside their expertise.


class Planner(Protocol):
    def published(self, study: Study, chosen: ChosenStructure) -> set[Question]:
        """Those that a figure from another population answers. The rest may be asked blind."""

    def local_figures(self, study: Study, chosen: ChosenStructure) -> int:
        """How many published figures come from the study's own population."""

    def missing(
        self, study: Study, chosen: ChosenStructure, answers: list[Answer]
    ) -> list[Question]:
        """Those for want of which a build from these answers would fail."""

    def choose(
        self, round_: Round, chosen: ChosenStructure, answers: list[Answer], seats: Sequence[Seat]
    ) -> dict[str, list[Question]]:
        """Each seat's further questions, by its id, in the order in which to ask them."""
