"""The parts of a study. Each app adds its own in `AppConfig.ready()`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from elicitation.models import Panellist, Study

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Step:
    """Something for the team to do."""

    text: str
    button: str
    url: str
    post: bool = False  # The button acts at once; otherwise it leads to a page.
    edits: bool = False  # Only someone who may change the study can do it.


@dataclass(frozen=True)
class Status:
    summary: str
    step: Step | None = None
    done: bool = False  # Any step is then optional.
    stale: bool = False  # Whether `Part.why_stale` gives a reason.
    pages: tuple[tuple[str, str], ...] = ()  # (label, URL)
    stands_alone: bool = False  # It was done without the parts before it.


class Part(ABC):
    """A section of the study page."""

    key: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    order: ClassVar[int]
    pages_need: ClassVar[str] = "view"  # The right that opens its pages.
    optional: ClassVar[bool] = False  # A study is complete without it.

    @abstractmethod
    def status(self, study: Study) -> Status: ...

    def why_stale(self, study: Study) -> str:
        """Why this part's result is out of date. Empty if it is current, or there is none.

        A result is out of date when the study no longer holds what it was made from, or when that
        is itself out of date. Contents are compared, so undoing a change makes it current again.
        """
        return ""

    def welcome(self, panellist: Panellist) -> None:  # noqa: B027 (Most parts have nothing to do.)
        """Called when someone joins the panel, or comes back to it."""


_PARTS: dict[str, Part] = {}
CHORES: list[Callable[[], None]] = []  # Done at every tick.
AT_RETENTION_DATE: list[Callable[[Study], None]] = []  # Each deletes what must not be kept.


def register(part: Part) -> None:
    _PARTS[part.key] = part


def parts() -> list[Part]:
    return sorted(_PARTS.values(), key=lambda part: part.order)
