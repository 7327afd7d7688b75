"""The team's navigation. Each `StudyPart` is a section, and each `Plugin` lists its tabs.

A page belongs to the tab whose address is the longest start of its own, and a round's pages to
its stage. Nothing here works out a status, so it costs every page only a few small queries.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar, cast

from django.db.models import Q
from django.urls import ResolverMatch, URLPattern, URLResolver, get_resolver, reverse

from elicitation.models import Round, Study
from elicitation.models.round import FINISHED
from elicitation.people.permissions import TeamRequest
from elicitation.registry import parts, plugins
from elicitation.rounds.stage import stages

T = TypeVar("T")
OVERVIEW, SETTINGS = "overview", "settings"  # The sections that are not parts.
PROGRESS = "progress"  # The page of a part's status, next step and rounds.


@dataclass(frozen=True)
class Tab:
    """It is shown to those whom its page's `team_view` admits."""

    section: str
    order: int
    label: str
    page: str  # The name of a URL.
    argument: Callable[["Place"], object] | None = None  # After the study's id. None hides the tab.
    when: Callable[["Place"], object] = lambda place: True
    also: tuple[str, ...] = ()  # Pages of this tab whose addresses do not start with its own.
    manual: str = ""  # Its "page" or "page#heading" of the manual, if not its section's page.
    is_shortcut: bool = False  # The overview offers it too.

    @property
    def help_url(self) -> str:
        named = {part.key: part.manual for part in parts()}
        return manual_url(self.manual or named.get(self.section) or self.section)


class Link(NamedTuple):
    key: str
    label: str
    url: str
    is_current: bool
    number: int | None = None  # Of a stage.


class Place:
    """Where in its study a request is, and where its sender may go from there."""

    def __init__(self, request: TeamRequest) -> None:
        self.study, self.can = request.study, request.can
        self.match = cast(ResolverMatch, request.resolver_match)
        self._known: dict[Callable[[Study], Any], Any] = {}

    @classmethod
    def of(cls, request: TeamRequest) -> "Place":
        """One for each request, which its view and its templates share."""
        return cast(Place, vars(request).setdefault("place", cls(request)))

    def once(self, query: Callable[[Study], T]) -> T:
        """So that tabs which need the same fact share one query."""
        if query not in self._known:
            self._known[query] = query(self.study)
        return cast(T, self._known[query])

    @cached_property
    def round(self) -> Round | None:
        wanted = self.match.kwargs.get("round_id")
        return next((each for each in self.once(rounds_of) if each.pk == wanted), None)

    @cached_property
    def tab(self) -> Tab:
        stage = self.round.stage if self.round else self.match.kwargs.get("stage")
        return tab_of(self.match.view_name, stage)

    @property
    def help_url(self) -> str:
        if self.match.view_name.startswith("paper"):
            return manual_url("panel#use-paper")
        if self.round and self.round.is_workshop:
            return manual_url("workshop")
        if self.match.view_name == "round":
            return manual_url("panel#run-a-round")
        return self.tab.help_url

    @cached_property
    def sections(self) -> list[Link]:
        """Each leads to its first tab. One with no tab for this person is left out."""
        titles = {part.key: part.title_in(self.study) for part in parts()}
        return [
            Link(key, title, first.url, key == self.tab.section, stage_numbers().get(key))
            for key, title in {OVERVIEW: "Overview", **titles, SETTINGS: "Settings"}.items()
            if (first := next(self._links(tabs_in(key)), None))
        ]

    @property
    def section(self) -> Link | None:
        return next((each for each in self.sections if each.is_current), None)

    @cached_property
    def tabs(self) -> list[Link]:
        return list(self._links(tabs_in(self.tab.section)))

    @cached_property
    def shortcuts(self) -> list[Link]:
        return list(self._links([tab for tab in all_tabs() if tab.is_shortcut]))

    def _links(self, tabs: Sequence[Tab]) -> Iterator[Link]:
        for tab in tabs:
            is_current = tab is self.tab
            if _routes()[tab.page].need not in self.can or not (is_current or tab.when(self)):
                continue
            arguments = [self.study.pk, tab.argument(self)] if tab.argument else [self.study.pk]
            if None not in arguments:
                yield Link(tab.page, tab.label, reverse(tab.page, args=arguments), is_current)


def manual_url(topic: str) -> str:
    page, mark, heading = topic.partition("#")
    return reverse("manual_page", args=[page]) + mark + heading


def stage_tabs(stage: str) -> list[Tab]:
    """The two that every stage has."""
    results = Tab(stage, 90, "Results", f"{stage}:results", argument=latest_results(stage))
    return [Tab(stage, 0, "Progress", PROGRESS, argument=lambda place: stage), results]


def latest_results(stage: str) -> Callable[[Place], int | None]:
    """The id of the round being looked at if it has results, or else of the last that has."""

    def find(place: Place) -> int | None:
        rounds = [r for r in place.once(rounds_of) if r.stage == stage and has_results(r)]
        if place.round in rounds:
            return place.round.pk
        return rounds[-1].pk if rounds else None

    return find


def after(stage: str) -> Callable[[Place], bool]:
    """For a tab that has nothing to show until that stage has been confirmed."""
    return lambda place: stage in place.once(_confirmed)


def _confirmed(study: Study) -> set[str]:
    return set(study.outcomes.values_list("stage", flat=True))


def rounds_of(study: Study) -> list[Round]:
    rounds = study.rounds.defer("context", "settings", "group_of")
    return list(rounds.annotate(is_summarised=Q(snapshot__isnull=False)))


def has_results(round_: Round) -> bool:
    """Of one of `rounds_of`."""
    return round_.state in FINISHED and round_.is_summarised  # type: ignore[attr-defined]


def stage_numbers() -> dict[str, int]:
    needed = (key for key, stage in stages().items() if not stage.optional)
    return {key: number for number, key in enumerate(needed, 1)}


def all_tabs() -> list[Tab]:
    return sorted((tab for each in plugins() for tab in each.tabs), key=lambda tab: tab.order)


def tabs_in(section: str) -> list[Tab]:
    return [tab for tab in all_tabs() if tab.section == section]


def tab_of(page: str, stage: str | None = None) -> Tab:
    """`stage` is that of the round or the part that the page's address names."""
    routes, tabs = _routes(), all_tabs()
    starts = [
        (len(routes[name].pattern), tab)
        for tab in tabs
        for name in (tab.page, *tab.also)
        if name != PROGRESS and routes[page].pattern.startswith(routes[name].pattern)
    ]
    found = max(starts, key=lambda pair: pair[0])[1]
    if found.section == OVERVIEW:
        home = f"{stage}:results" if page == "round_groups" else PROGRESS
        return next((t for t in tabs if (t.section, t.page) == (stage, home)), found)
    return found


class _Route(NamedTuple):
    pattern: str
    need: str | None


@cache
def _routes() -> dict[str, _Route]:
    def walk(entries: Sequence[URLPattern | URLResolver], space: str) -> Iterator[Any]:
        for entry in entries:
            if isinstance(entry, URLResolver):
                inner = f"{entry.namespace}:" if entry.namespace else space
                yield from walk(entry.url_patterns, inner)
            else:
                need = getattr(entry.callback, "need", None)
                yield f"{space}{entry.name}", _Route(str(entry.pattern), need)

    return dict(walk(get_resolver().url_patterns, ""))
