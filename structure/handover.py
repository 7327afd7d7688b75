"""What stage 2 hands on."""

from dataclasses import dataclass

from elicitation.models import Outcome, Study
from elicitation.rounds.actions.outcomes import current_outcome
from structure.maths.graph import Link, Structure
from structure.stored import (
    StructureOutcome,
)
from variables.handover import variables_in
from variables.models import Variable


@dataclass(frozen=True)
class ChosenStructure:
    outcome: Outcome
    structure: Structure
    rows: dict[str, Variable]  # By name.
    scores: dict[Link, float | None]  # None for a link that the team added.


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
