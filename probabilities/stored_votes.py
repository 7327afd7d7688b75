"""What a workshop freezes of a vote on figures. Its words are in the panel's language."""

from elicitation.stored import Stored
from probabilities.maths.summary import AnswerSpread


class Patient(Stored, frozen=True):
    findings: tuple[str, ...]  # Each completes "patients who …".
    target: str
    before: float  # Percentages.
    after: float


class VoteSummary(Stored, frozen=True):
    spreads: tuple[AnswerSpread, ...]
    never_offer: int = 0
    limits: tuple[float, float] | None = None  # The medians of the lowest and the highest figures.
    patient: Patient | None = None
