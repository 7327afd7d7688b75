"""What an app adds to the site. Its `stage.py` says so in one `Plugin`, named `plugin`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from django.apps import apps
from django.utils.module_loading import import_string, module_has_submodule

from elicitation.maths.rules import PLANNED, Rule, Used, stated
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Panellist, Round, Study, User

if TYPE_CHECKING:
    from django.urls import URLPattern
    from django_stubs_ext import StrOrPromise

    from elicitation.documents.blocks import Block
    from elicitation.documents.common import Edit
    from elicitation.documents.flow import FlowStep
    from elicitation.exchange.example.simulation import Chapter
    from elicitation.exchange.paper.booklets import Paper
    from elicitation.exchange.transfer.base import Transfer
    from elicitation.jobs import Progress
    from elicitation.rounds.actions.setting_aside import InUse
    from elicitation.rounds.navigation import Tab
    from elicitation.rounds.queries.groups import Measure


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
    stale: bool = False  # Whether `StudyPart.why_stale` gives a reason.
    stands_alone: bool = False  # It was done without the parts before it.
    can_wait: bool = False  # Its step is needed only once there is something to ask the panel.


class StudyPart(ABC):
    """A section of the navigation, whose status the overview shows."""

    key: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    order: ClassVar[int]
    purpose: ClassVar[str] = ""  # One sentence, for the page of its progress.
    manual: ClassVar[str] = ""  # Its page of the manual, if that is not named after its key.
    optional: ClassVar[bool] = False  # A study is complete without it.

    @abstractmethod
    def status(self, study: Study) -> Status: ...

    def title_in(self, study: Study) -> str:
        """The title, in that study's own words."""
        return str(self.title)

    def why_stale(self, study: Study) -> str:
        """Why this part's result is out of date. Empty if it is current, or there is none.

        A result is out of date when the study no longer holds what it was made from, or when that
        is itself out of date. Contents are compared, so undoing a change makes it current again.
        """
        return ""

    def welcome(self, panellist: Panellist) -> None:  # noqa: B027 (Most parts have nothing to do.)
        """Called when someone joins the panel, or comes back to it."""


Section = Callable[[Study], Iterable["Block"]]


@dataclass(frozen=True, kw_only=True)
class Plugin:
    """Mappings are by stage, unless a comment says otherwise. Celery finds an app's jobs itself."""

    parts: Sequence[StudyPart] = ()
    tabs: Sequence["Tab"] = ()  # In any section of the navigation.
    drawing: Callable[[Study], str] = lambda study: ""  # SVG, for the overview.
    api: Sequence["URLPattern"] = ()
    results: Mapping[str, Callable[[Round], dict[str, Any]]] = field(default_factory=dict)  # API.
    # What the page of results by group compares.
    measures: Mapping[str, Callable[[Round], Iterable["Measure"]]] = field(default_factory=dict)
    papers: Mapping[str, Callable[[Round], "Paper"]] = field(default_factory=dict)
    transfer: "Transfer | None" = None  # Its tables in the study folder.
    in_use: Sequence["InUse"] = ()  # What a change to the study could set aside.
    analyses: Sequence[Any] = ()  # Of patients. `validation` defines their type, and runs them.
    datasets: Callable[[Study], Iterable[Any]] = lambda study: ()  # `bnbuild` defines their type.
    on_tick: Sequence[Callable[[], None]] = ()
    on_retention_date: Sequence[Callable[[Study], None]] = ()

    # The report and the protocol.
    sections: Mapping[int, Section] = field(default_factory=dict)  # By place in the report.
    rules: Mapping[str, Callable[[MethodSettings, Vocabulary], Sequence[Rule]]] = field(
        default_factory=dict
    )
    rules_used: Callable[[Study], Iterable[Used]] = lambda study: ()
    edits: Callable[[Study], Iterable["Edit"]] = lambda study: ()
    flow: Callable[[Study], Iterable["FlowStep"]] = lambda study: ()
    robustness: Section = lambda study: ()  # Under "How firm the outcome is".
    samples: Section = lambda study: ()  # The protocol's sample questions.
    prepare_report: Callable[[Study, "Progress"], None] | None = None  # Slow, so a job does it.

    # The example study.
    chapters: Mapping[str, "Chapter"] = field(default_factory=dict)
    further_examples: Sequence[Callable[[User], Study]] = ()  # Each makes a study for that owner.


@cache
def plugins() -> tuple[Plugin, ...]:
    """In the order of `INSTALLED_APPS`. Loaded on first use, so file commands start quickly."""
    ours = (app for app in apps.get_app_configs() if module_has_submodule(app.module, "stage"))
    return tuple(import_string(f"{app.name}.stage.plugin") for app in ours)


def parts() -> list[StudyPart]:
    return sorted((part for each in plugins() for part in each.parts), key=lambda part: part.order)


def rules_of(
    stage: str, settings: MethodSettings, words: Vocabulary, used: Container[Used] = PLANNED
) -> list[str]:
    """The stage's method, in sentences."""
    own = (each.rules[stage](settings, words) for each in plugins() if stage in each.rules)
    return stated(next(own, []), used)
