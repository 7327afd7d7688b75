"""What the next round would put to the panel: the chosen grids, and the proposed links."""

from collections.abc import Collection, Iterator

from django.db.models import QuerySet

from elicitation.models import Round, Study
from structure.maths.graph import Link
from structure.models import GridChoice, ProposedLink
from structure.queries.cells import cells_in, grid_pairs, grids_of, headings_of, link_of
from structure.queries.snapshots import summarised_rounds
from structure.stored import (
    GridPair,
    ListedLink,
    Proposer,
    StructureContext,
    StructureSnapshot,
    cell_key,
)
from variables.handover import ChosenVariables
from variables.maths.grounds import Grounds


def chosen_grids(study: Study) -> list[GridPair] | None:
    """None until the team chooses. A grid goes with either of its categories."""
    if (choice := GridChoice.objects.filter(study=study).first()) is None:
        return None
    codes = {category.key: category.code for category in study.category_list}
    return [(codes[a], codes[b]) for a, b in choice.pairs if codes.keys() >= {a, b}]


def proposed_by_team(study: Study) -> dict[Link, Grounds]:
    return _by_link(ProposedLink.objects.filter(study=study, reasons_only=False))


def link_grounds(study: Study) -> dict[Link, Grounds]:
    """Of every link that has any, whether it is proposed or not."""
    return _by_link(ProposedLink.objects.filter(study=study).exclude(rationale="", references=""))


def _by_link(rows: QuerySet[ProposedLink]) -> dict[Link, Grounds]:
    return {
        Link(row.cause.name, row.effect.name): Grounds(row.rationale, row.references)
        for row in rows.select_related("cause", "effect").order_by("pk")
    }


def next_context(
    study: Study,
    chosen: ChosenVariables,
    last: Round | None,
    snapshot: StructureSnapshot,
    dropped: Collection[str],
) -> StructureContext:
    """A link stays listed once a round has held it. `dropped` are the keys that the team drops."""
    context = StructureContext(headings_of(chosen), chosen_grids(study))
    listed = {link.key: link for link in (StructureContext.of(last).listed if last else ())}
    if from_panel := [link for link in _from_panel(snapshot) if link.key not in dropped]:
        in_grids = {cell.key for cell in cells_in(grids_of(context))}
        listed = {link.key: link for link in from_panel if link.key not in in_grids} | listed
    for link, grounds in proposed_by_team(study).items():
        if chosen.rows.keys() >= set(link):
            key = cell_key(*(chosen.rows[name].key for name in link))
            listed[key] = ListedLink(key, Proposer.TEAM, *grounds)
    places = {heading.key: place for place, heading in enumerate(context.variables)}
    current = [link for key, link in listed.items() if places.keys() >= set(link_of(key))]
    current.sort(key=lambda link: [places[end] for end in link_of(link.key)])
    return context.replace(listed=current)


def _from_panel(snapshot: StructureSnapshot) -> Iterator[ListedLink]:
    yield from (ListedLink(key, Proposer.PANEL) for key in snapshot.suggested)
    for key, tally in snapshot.cells.items():
        if tally.proposes_opposite:
            yield ListedLink(cell_key(*reversed(link_of(key))), Proposer.REVERSAL)


def earlier_grids(study: Study, context: StructureContext) -> set[GridPair]:
    """Those that any round has asked."""
    if context.grids is None:
        return set()
    asked = (StructureContext.of(round_).grids for round_ in summarised_rounds(study))
    return {pair for grids in asked for pair in grid_pairs(context.replace(grids=grids))}
