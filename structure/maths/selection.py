"""Which links are kept, and which open ones could change that."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from elicitation.maths.names import name_key
from elicitation.maths.settings import MethodSettings
from structure.maths.consensus import SCORES, CellConsensus, CellStatus
from structure.maths.cycles import Heirs, closing_links, heirs_among
from structure.maths.graph import Link, Structure
from variables.maths.definitions import Category, Definition, usual_care_among
from variables.maths.selection import second_vote


@dataclass(frozen=True)
class LinkSelection:
    links: tuple[Link, ...]
    cut: tuple[Link, ...]  # Kept by the panel, but past the most parents allowed.
    undecided: tuple[Link, ...]  # Kept while still open, and not overruled either way.
    discarded: tuple[str, ...]  # Variables left with no link.
    cycles: tuple[Link, ...] = ()  # Kept by the panel, but each the weakest of a cycle.


def select_links(
    variables: Sequence[Definition],
    cells: Iterable[CellConsensus],
    settings: MethodSettings,
    *,
    overrides: Mapping[Link, bool] | None = None,
) -> LinkSelection:
    """An override of True adds any link, whatever the limit. False drops one, freeing a place."""
    overrides = overrides or {}
    ordered = (cell for causes in strongest_causes(cells).values() for cell in causes)
    kept = [cell for cell in ordered if overrides.get(cell.link, True)]
    cycles = weakest_in_cycles(kept, heirs_among(variables))
    kept = [cell for cell in kept if cell.link not in cycles]
    added = {link for link, wanted in overrides.items() if wanted}
    links = _capped([cell.link for cell in kept], added, variables, settings.max_parents)
    linked = {name for link in links for name in link}
    still_open = {cell.link for cell in kept if cell.status is CellStatus.OPEN}
    return LinkSelection(
        links=tuple(sorted(links)),
        cut=tuple(sorted(cell.link for cell in kept if cell.link not in links)),
        cycles=tuple(sorted(cycles - added)),
        undecided=tuple(sorted((still_open & links) - added)),
        discarded=tuple(
            variable.name
            for variable in variables
            if variable.name not in linked and variable.category is not Category.TREATMENT
        ),
    )


def weakest_in_cycles(
    cells: Iterable[CellConsensus], heirs: Heirs, name_of: Callable[[str], str] = str
) -> set[Link]:
    """Of the kept links. One whose figures are hidden is weaker than any that has figures."""

    def strength(cell: CellConsensus) -> tuple[object, ...]:
        names = (name_key(name_of(end)) for end in cell.link)
        return cell.median or 0, cell.score or 0, cell.mean or 0, *names

    kept = sorted((cell for cell in cells if cell.kept), key=strength, reverse=True)
    return set(closing_links((cell.link for cell in kept), heirs))


def marking_cycles(
    cells: Mapping[Link, CellConsensus], cycles: Collection[Link]
) -> dict[Link, CellConsensus]:
    """The cells as they are reported."""
    marked = {link: replace(cells[link], status=CellStatus.CYCLE, kept=False) for link in cycles}
    return {**cells, **marked}


def strongest_causes(
    cells: Iterable[CellConsensus], name_of: Callable[[str], str] = str
) -> dict[str, list[CellConsensus]]:
    """The kept links into each effect, strongest first. A verdict goes in at its place."""
    kept, causes = (
        [cell for cell in cells if cell.kept],
        defaultdict[str, list[CellConsensus]](list),
    )
    kept.sort(key=lambda c: (c.place or 0, *strength_order(c), name_key(name_of(c.link.cause))))
    for cell in kept:
        causes[cell.link.effect].insert(cell.place - 1 if cell.place else len(kept), cell)
    return causes


def without_hidden_figures(
    cells: Mapping[Link, CellConsensus], name_of: Callable[[str], str] = str
) -> dict[Link, CellConsensus]:
    """Hidden cells keep only their verdict and their place, which select the same links."""
    places = {
        cell.link: place
        for causes in strongest_causes(cells.values(), name_of).values()
        for place, cell in enumerate(causes, 1)
    }

    def verdict(link: Link, cell: CellConsensus) -> CellConsensus:
        bare = CellConsensus(link, status=cell.status, kept=cell.kept, hidden=True)
        return replace(bare, place=places.get(link), proposes_opposite=cell.proposes_opposite)

    return {link: verdict(link, cell) if cell.hidden else cell for link, cell in cells.items()}


def strength_order(cell: CellConsensus) -> tuple[Fraction | int, Fraction | int]:
    """Sorts the strongest first."""
    return -(cell.score or 0), -(cell.mean or 0)


def structure_of(variables: Sequence[Definition], selection: LinkSelection) -> Structure:
    """Raises `InputError` if the links form a cycle."""
    discarded = set(selection.discarded)
    return Structure(tuple(v for v in variables if v.name not in discarded), selection.links)


def _capped(
    strongest_first: list[Link],
    added: set[Link],
    variables: Sequence[Definition],
    most: int,
) -> set[Link]:
    """A treatment's table also has usual care's parents, so those take its first places."""
    serious = {variable.name for variable in variables if variable.serious}
    treatments = {v.name for v in variables if v.category is Category.TREATMENT}
    usual_care = treatments & {usual_care_among(variables)}
    causes = defaultdict(list)
    for cause, effect in strongest_first:
        causes[effect].append(cause)

    def links_into(effect: str, inherited: set[str]) -> set[Link]:
        new = [cause for cause in causes[effect] if cause not in inherited]
        cut = set(new[max(0, most - len(inherited)) :]) - serious
        return {Link(cause, effect) for cause in causes[effect] if cause not in cut}

    links = added.union(*(links_into(effect, set()) for effect in usual_care))
    prognostic = {cause for cause, effect in links if effect in usual_care}
    for effect in causes.keys() - usual_care:
        links |= links_into(effect, prognostic if effect in treatments else set())
    return links


def chance_of_change(cell: CellConsensus, keep_median: float, voters: int) -> Fraction:
    """The median follows the majority. An even split can fall either way, so it counts half."""
    high = sum(cell.counts[score] for score in SCORES if score >= keep_median)
    chances = second_vote(high, cell.n, voters)
    kept = sum(chances[voters // 2 + 1 :], Fraction(0))
    if voters % 2 == 0:
        kept += chances[voters // 2] / 2
    return 1 - kept if cell.kept else kept
