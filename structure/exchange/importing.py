"""Ratings and links that were settled away from this study."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Store
from elicitation.exchange.transfer.people import Typed
from elicitation.exchange.transfer.rounds import typed_round
from elicitation.files.folder import StudyFolder
from elicitation.maths.agreement import by_round, largest_turnout
from elicitation.models import Item, Study, User
from elicitation.rounds.actions.outcomes import freeze_outcome, override
from structure.files.ratings import read_ratings
from structure.files.study import read_structure
from structure.maths.consensus import Rating
from structure.maths.graph import Structure
from structure.queries.cells import STAGE, headings_of
from structure.queries.proposal import DROP, KEEP, proposal_for
from structure.stored import CellPayload, StructureContext
from variables.files.definitions import read_definitions, variables_table
from variables.handover import adopt_variables


def adopt_structure(study: Study, structure: Structure, reason: str, by: User) -> None:
    """Confirms exactly this, overruling the rounds where they say otherwise."""
    before, wanted = proposal_for(study), set(structure.links)
    kept = {link for link, cell in before.cells.items() if cell.kept}
    if wanted != set(before.selection.links):
        for link in sorted(wanted | kept):
            override(
                study=study,
                stage=STAGE,
                key=before.key_of(link),
                label=" → ".join(link),
                decision=KEEP if link in wanted else DROP,
                reason=reason,
                by=by,
            )
    proposal, names = proposal_for(study), {variable.name for variable in structure.variables}
    variables = tuple(v for v in proposal.chosen.definitions if v.name in names)
    data = proposal.data_of(replace(structure, variables=variables))
    freeze_outcome(study=study, stage=STAGE, data=data, based_on=proposal.chosen.outcome, by=by)


def typed_ratings(folder: StudyFolder) -> Store | None:
    if not (folder.has("links") or folder.has("ratings")):
        return None
    variables = read_definitions(variables_table(folder))
    ratings = read_ratings(folder, variables) if folder.has("ratings") else []

    def store(study: Study, by: User) -> None:
        adopt_variables(study, {v.name: v.category for v in variables}, _reason(), by)
        _store_ratings(study, by_round(ratings))

    return store


def typed_structure(folder: StudyFolder) -> Store | None:
    try:
        structure = read_structure(folder)
    except InputError:
        if any(map(folder.has, ("links", "answers", "literature", "impossible", "scenarios"))):
            raise
        return None  # Ratings that give no structure yet leave the team to decide on the site.
    return lambda study, by: adopt_structure(study, structure, _reason(), by)


def _reason() -> str:
    return _("As in the imported study folder.")


def _store_ratings(study: Study, rounds: Sequence[Sequence[Rating]]) -> None:
    proposal, typed = proposal_for(study), Typed()
    for ratings in rounds:
        said: dict[str, dict[str, Any]] = defaultdict(dict)
        for rating in ratings:
            own = said[rating.panellist]
            if rating.score is not None:
                own[proposal.key_of(rating.link)] = rating.score
        items = [
            Item(
                key=proposal.key_of(link),
                label=" → ".join(link),
                payload=CellPayload(again=False).as_json(),
            )
            for link in sorted({rating.link for rating in ratings})
        ]
        typed_round(
            study,
            STAGE,
            items=items,
            context=StructureContext(headings_of(proposal.chosen)).as_json(),
            people=typed.people(said),
            panel_size=largest_turnout(rounds),
        )
