"""The structure that would go forward now: the latest figures, with the team's overrides."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.maths.memo import memoised
from elicitation.maths.settings import MethodSettings
from elicitation.models import Item, Override, Panellist, Round, Study
from elicitation.rounds.actions.outcomes import current_overrides
from elicitation.rounds.pace import pooled_seconds
from elicitation.rounds.stage import ACTIVE
from structure.maths.consensus import CellConsensus, CellStatus
from structure.maths.cost import ALONE, Cost, Sharing, cost_of, link_costs
from structure.maths.graph import Link, Structure
from structure.maths.selection import (
    LinkSelection,
    marking_cycles,
    select_links,
    strength_order,
    structure_of,
)
from structure.maths.size import density_problems, size_problems
from structure.queries.asking import earlier_grids, next_context
from structure.queries.cells import (
    STAGE,
    GridCell,
    LinkGrid,
    cell_key,
    cells_in,
    grid_pairs,
    grids_of,
    link_of,
)
from structure.queries.snapshots import cell_of, snapshot_of, summarised_rounds
from structure.stored import CellTally, ChosenLink, GridPair, StructureContext, StructureOutcome
from variables.handover import ChosenVariables, chosen_variables
from variables.stored import ListedVariable

KEEP, DROP = "keep", "drop"


def active_panellists(study: Study) -> int:
    return study.panellists.filter(ACTIVE, role=Panellist.Role.PANELLIST).count()


def sharing_for(study: Study) -> Sharing:
    measured = pooled_seconds(study, "probabilities")
    return Sharing(max(active_panellists(study), 1), study.method.probability_quorum, measured)


@dataclass(frozen=True)
class Proposal:
    """Its links are between names. Cells and overrides that no longer apply are left out."""

    chosen: ChosenVariables
    round: Round | None  # The last with figures.
    settings: MethodSettings
    context: StructureContext  # What the next round would ask.
    tallies: dict[str, CellTally]  # That round's, by key.
    earlier_grids: set[GridPair]  # Their scores still count, though the next round may skip them.
    overrides: dict[Link, Override]
    trial: dict[Link, bool] = field(default_factory=dict)  # Overrides that are only being tried.
    outweighed: tuple[Link, ...] = ()  # Voted on in the room by under half as many as before.
    voted: dict[Link, CellConsensus] | None = None  # Every cell, after the room's votes so far.
    sharing: Sharing = ALONE

    @cached_property
    def cells(self) -> dict[Link, CellConsensus]:
        if self.voted is not None:
            return self.voted
        unscored = {cell.link: CellConsensus(cell.link) for cell in cells_in(self.grids)}
        return unscored | self._scored(self.tallies)

    @cached_property
    def kept(self) -> dict[Link, CellConsensus]:
        """Most pages need only these, which do not grow as the square of the variables."""
        if self.voted is not None:
            return {link: cell for link, cell in self.voted.items() if cell.kept}
        return self._scored(key for key, tally in self.tallies.items() if tally.kept)

    @property
    def supported(self) -> set[Link]:
        """The links that are in, or that anyone scored 2 or more."""
        cells = self.voted or self._scored(
            key for key, tally in self.tallies.items() if any((tally.counts or [])[2:])
        )
        scored = (link for link, cell in cells.items() if any(cell.counts[2:]))
        return {*self.kept, *self.selection.links, *scored}

    def _scored(self, keys: Iterable[str]) -> dict[Link, CellConsensus]:
        """Those of the tallies that still apply."""
        grids, codes = self._counted_grids, self._codes
        return {
            link: cell_of(link, self.tallies[key])
            for key in keys
            if (link := self.link_keyed(key))
            and (key in self.listed or (codes[link.cause], codes[link.effect]) in grids)
        }

    @cached_property
    def _counted_grids(self) -> set[GridPair]:
        return {*grid_pairs(self.context), *self.earlier_grids}

    @cached_property
    def _codes(self) -> dict[str, str]:
        return {heading.name: heading.category_code for heading in self.context.variables}

    def reported_cell(self, link: Link) -> CellConsensus | None:
        """One of `reported`, without the cost of all the others."""
        if self.voted is not None:
            return self.reported.get(link)
        key = self.key_of(link)
        if cells := self._scored(self.tallies.keys() & {key}):
            return marking_cycles(cells, cells.keys() & self.selection.cycles)[link]
        return CellConsensus(link) if any(key in grid.keys for grid in self.grids) else None

    @cached_property
    def grids(self) -> list[LinkGrid]:
        return grids_of(self.context)

    @cached_property
    def listed(self) -> set[str]:
        return {link.key for link in self.context.listed}

    @cached_property
    def reported(self) -> dict[Link, CellConsensus]:
        """The cells, with the status `cycle` on any that is left out for one."""
        return marking_cycles(self.cells, self.selection.cycles)

    def link_keyed(self, key: str) -> Link | None:
        ends = [self._names.get(end, "") for end in key.split("_")]
        return Link(*ends) if len(ends) == 2 and all(ends) else None

    @cached_property
    def _names(self) -> dict[str, str]:
        return {row.key: name for name, row in self.chosen.rows.items()}

    @cached_property
    def wanted(self) -> dict[Link, bool]:
        return {link: row.decision == KEEP for link, row in self.overrides.items()} | self.trial

    @cached_property
    def cost(self) -> Cost:
        return cost_of(self.chosen.definitions, self.selection.links, self.sharing)

    @cached_property
    def cost_of_link(self) -> Callable[[Link], Cost]:
        return link_costs(self.chosen.definitions, self.selection.links, self.sharing)

    def key_of(self, link: Link) -> str:
        return cell_key(*(self.chosen.rows[name].key for name in link))

    @cached_property
    def open_cells(self) -> list[GridCell]:
        """Those that the last final round left open, with the weakest link of each cycle."""
        fixed = {key for key, cell in self.tallies.items() if cell.status is CellStatus.FIXED}
        fixed -= set(map(self.key_of, self.selection.cycles))
        return [cell for cell in cells_in(self.grids) if cell.key not in fixed]

    @cached_property
    def never_asked(self) -> int:
        """How many cells no final round has held."""
        items = Item.objects.filter(
            round__study_id=self.chosen.outcome.study_id,
            round__stage=STAGE,
            round__snapshot__isnull=False,
        )
        return len({cell.key for cell in self.open_cells} - {*items.values_list("key", flat=True)})

    @cached_property
    def selection(self) -> LinkSelection:
        variables = self.chosen.definitions
        return select_links(variables, self.kept.values(), self.settings, overrides=self.wanted)

    @cached_property
    def structure(self) -> Structure:
        """Raises `InputError` if the links form a cycle."""
        return structure_of(self.chosen.definitions, self.selection)

    @cached_property
    def problems(self) -> list[str]:
        """What would stop a network being built on it."""
        try:
            structure = self.structure
        except InputError as cycle:
            return list(cycle.problems)
        if not structure.variables:
            return [_("No link is kept, so no variable is left. Run a round, or add a link.")]
        large = [text for name in structure.order for text in size_problems(structure, name)]
        return large or list(density_problems(structure))

    @property
    def network_links(self) -> int:
        """With those that each treatment inherits from usual care. 0 if none can be built."""
        if self.problems:
            return 0
        return sum(len(self.structure.parents(name)) for name in self.structure.order)

    def score_of(self, link: Link) -> float | None:
        """None for a link that is there only because the team added it."""
        cell = self.kept.get(link)
        return float(cell.score) if cell and cell.score is not None else None

    @property
    def data(self) -> dict[str, Any]:
        return self.data_of(self.structure)

    def data_of(self, structure: Structure) -> dict[str, Any]:
        rows = self.chosen.rows
        listed = [
            ListedVariable(
                rows[v.name].pk,
                rows[v.name].key,
                v.category,
                own_category=v.own_category,
                is_usual_care=v.is_usual_care,
            )
            for v in structure.variables
        ]
        links = [
            ChosenLink(rows[link.cause].pk, rows[link.effect].pk, self.score_of(link))
            for link in sorted(structure.links, key=self.key_of)
        ]
        return StructureOutcome(listed, links).as_json()


@memoised
def proposal_for(study: Study) -> Proposal:
    chosen = chosen_variables(study)
    if chosen is None:
        raise InputError(_("Confirm the variables before you start on the structure."))
    round_ = summarised_rounds(study).last()
    names = {row.key: name for name, row in chosen.rows.items()}
    decisions = current_overrides(study, STAGE)
    dropped = {key for key, row in decisions.items() if row.decision == DROP}
    snapshot = snapshot_of(round_)
    context = next_context(study, chosen, round_, snapshot, dropped)
    overrides = {
        Link(*(names[end] for end in link_of(key))): row
        for key, row in decisions.items()
        if names.keys() >= set(link_of(key))
    }
    settings = round_.method if round_ else study.method
    tallies, earlier = snapshot.cells, earlier_grids(study, context)
    return Proposal(
        chosen, round_, settings, context, tallies, earlier, overrides, sharing=sharing_for(study)
    )


def with_trial_links(
    proposal: Proposal, keep: Collection[Link], drop: Collection[Link], strongest: int | None = None
) -> Proposal:
    """Applies changes without storing them. `strongest` keeps only that many scored links.

    It never drops a link that the team added, or one from a serious condition.
    """
    trial = replace(proposal, trial=dict.fromkeys(keep, True) | dict.fromkeys(drop, False))
    if strongest is None:
        return trial
    serious = {variable.name for variable in proposal.chosen.definitions if variable.serious}
    scored = [trial.cells[link] for link in trial.selection.links if link in trial.cells]
    scored.sort(key=lambda cell: (*strength_order(cell), cell.link))
    weaker = [cell.link for cell in scored[strongest:]]
    out = [link for link in weaker if link.cause not in serious and not trial.wanted.get(link)]
    # Links that the limit on causes had cut, or a cycle, would otherwise take the freed places.
    waiting = (*trial.selection.cut, *trial.selection.cycles) if out else ()
    return replace(trial, trial={**trial.trial, **dict.fromkeys([*out, *waiting], False)})
