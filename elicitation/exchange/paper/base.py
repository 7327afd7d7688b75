"""How a stage describes itself on paper. Booklet, entry screen and spreadsheet all follow it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from elicitation.files.rows import Row
from elicitation.models import Item, Panellist, Round
from elicitation.rounds.stage import stage_of


@dataclass(frozen=True)
class Question:
    """One coded line of a booklet."""

    item: Item  # Unsaved, for a line that is none of the round's items.
    heading: str  # Shared by neighbouring lines.
    text: str
    boxes: tuple[str, ...]  # Their labels.
    note: str = ""
    preamble: str = ""  # Printed once, under the heading.
    optional: bool = False
    wide: bool = False  # Its first box takes words.


class TypedBoxes(Row):
    """What a question's boxes hold, by label. The caller says where a problem lies."""

    def problem(self, cause: str) -> str:
        return cause


class Paper(ABC):
    """How a stage's rounds print, and are typed in."""

    letter: ClassVar[str]  # Starts each code, so that another stage's sheet is refused.

    def __init__(self, round_: Round) -> None:
        self.round = round_

    @abstractmethod
    def instructions(self) -> list[str]: ...

    @abstractmethod
    def questions(self, person: Panellist) -> Iterator[Question]:
        """The team sees these, so neither they nor their order may follow the pseudonym."""

    @abstractmethod
    def value(self, question: Question, typed: TypedBoxes) -> Any:
        """Of a question with something in its boxes, or `InputError` with the cause."""

    def combine(
        self, questions: Sequence[Question], values: Mapping[str, Any], stored: Mapping[str, Any]
    ) -> dict[str, Any]:
        """What to store by key, where answers depend on each other. None is outside expertise.

        `stored` is what the person has answered already. No problem that is raised may reveal it.
        """
        return dict(values)

    def handing_out(self, people: Sequence[Panellist]) -> None:  # noqa: B027
        """Their questions are about to be printed or downloaded."""

    def handed_in(self, person: Panellist) -> None:  # noqa: B027
        """Their answers are stored, and are about to be submitted."""

    def cleaned(self, question: Question, value: Any) -> Any:
        return stage_of(self.round).clean(self.round, question.item, value)
