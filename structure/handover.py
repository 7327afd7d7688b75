"""All that later apps may read or change in stage 2's database."""

from dataclasses import dataclass

from elicitation.maths.memo import memoised
from elicitation.models import Outcome, Study
from elicitation.rounds.actions.outcomes import current_outcome
from structure.actions import confirm_structure, record_choice
from structure.maths.graph import Link, Structure
from structure.proposing import choose_grids, propose_links
from structure.queries.asking import link_grounds
from structure.queries.proposal import sharing_for
from structure.queries.reasons import LinkReasons, reasons_for_links, round_title
from structure.queries.status import why_structure_stale
from structure.stored import StructureOutcome
from variables.handover import Variable, variables_in

__all__ = [
    "ChosenStructure",
    "LinkReasons",
    "choose_grids",
    "chosen_structure",
    "confirm_structure",
    "link_grounds",
    "propose_links",
    "reasons_for_links",
    "record_choice",
    "round_title",
    "sharing_for",
    "why_structure_stale",
]


@dataclass(frozen=True, eq=False)
class ChosenStructure:
    outcome: Outcome
    structure: Structure
    rows: dict[str, Variable]  # By name.
    scores: dict[Link, float | None]  # None for a link that the team added.


@memoised
def chosen_structure(study: Study) -> ChosenStructure | None:
    outcome = current_outcome(study, "structure")
    if outcome is None:
        return None
    chosen = variables_in(outcome)
    names = {row.pk: name for name, row in chosen.rows.items()}
    scores = {
        Link(names[link.cause], names[link.effect]): link.score
        for link in StructureOutcome.of(outcome).links
    }
    structure = Structure(chosen.definitions, tuple(scores))
    return ChosenStructure(outcome, structure, chosen.rows, scores)
