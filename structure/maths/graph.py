"""Variables, the links between them, and the grids of links that the panel rates."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from elicitation.errors import InputError
from variables.maths.definitions import Category, Definition, usual_care_among

# The categories of cause and effect.
GRIDS = (
    (Category.RISK, Category.JUDGEMENT),
    (Category.JUDGEMENT, Category.SIGN),
    (Category.JUDGEMENT, Category.TREATMENT),
)


class Link(NamedTuple):
    cause: str
    effect: str


class CyclicLinks(InputError):
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Structure:
    """An acyclic graph. Making one with a cycle or an unknown name raises `InputError`."""

    variables: tuple[Definition, ...]
    links: tuple[Link, ...]

    def __post_init__(self) -> None:
        if unknown := sorted({name for link in self.links for name in link} - set(self._by_name)):
            raise InputError(*(f"A link names “{name}”, which is no variable." for name in unknown))
        _ = self.order

    def __getitem__(self, name: str) -> Definition:
        return self._by_name[name]

    def parents(self, name: str) -> tuple[str, ...]:
        """Sorted by name. A treatment has usual care's parents as well as its own."""
        return self._parents[name]

    def own_parents(self, name: str) -> tuple[str, ...]:
        return self._own_parents[name]

    def baseline_of(self, name: str) -> str | None:
        """Usual care, for any other treatment."""
        if self[name].category is Category.TREATMENT and name != self.usual_care:
            return self.usual_care
        return None

    @cached_property
    def usual_care(self) -> str | None:
        return usual_care_among(self.variables)

    @cached_property
    def order(self) -> tuple[str, ...]:
        """Every variable, causes before their effects."""
        try:
            return tuple(TopologicalSorter(dict(sorted(self._parents.items()))).static_order())
        except CycleError as error:
            raise self._cycle(error.args[1]) from None

    def _cycle(self, path: list[str]) -> CyclicLinks:
        error = CyclicLinks(f"These links form a cycle: {' → '.join(path)}. Remove one of them.")
        # A step into a treatment may be a link that it inherits from usual care.
        error.links = tuple(
            Link(cause, effect if (cause, effect) in self.links else str(self.usual_care))
            for cause, effect in pairwise(path)
        )
        return error

    @cached_property
    def _by_name(self) -> dict[str, Definition]:
        return {variable.name: variable for variable in self.variables}

    @cached_property
    def _own_parents(self) -> dict[str, tuple[str, ...]]:
        own: dict[str, set[str]] = {name: set() for name in self._by_name}
        for cause, effect in self.links:
            own[effect].add(cause)
        return {name: tuple(sorted(causes)) for name, causes in own.items()}

    @cached_property
    def _parents(self) -> dict[str, tuple[str, ...]]:
        own = self._own_parents
        return {
            name: tuple(sorted({*causes, *own[self.baseline_of(name) or name]}))
            for name, causes in own.items()
        }


def grid_cells(categories: Mapping[str, Category]) -> tuple[Link, ...]:
    """Grid by grid, and within each in the order that the variables are given."""
    lists = {each: [key for key in categories if categories[key] == each] for each in Category}
    return tuple(
        Link(cause, effect)
        for causes, effects in GRIDS
        for cause in lists[causes]
        for effect in lists[effects]
    )
