"""The JSON that a publication keeps."""

from typing import Self

from elicitation.stored import Stored
from validation.calculator.contents import ModelCard
from validation.maths.decision import Flag, Score
from validation.models import Publication

Prevalence = tuple[str, str, float]  # A variable, its state, and a share of 1.


class Contents(Stored, frozen=True):
    """All that a calculator takes from the study, apart from its version, as it was that day.

    The page is drawn from this and is not stored, so an imported study can bring no script.
    """

    card: ModelCard
    language: str
    score: Score | None
    flags: tuple[Flag, ...]
    questions: dict[str, str]
    titles: dict[str, str]

    @classmethod
    def of(cls, publication: Publication) -> Self:
        return cls.read(publication.contents)
