"""How the example's simulated panel scores links."""

from collections.abc import Iterator
from random import Random

from elicitation.exchange.example.simulation import (
    OUTSIDE_EXPERTISE,
    Simulation,
    candidates,
    content,
)
from elicitation.exchange.example.voting import cast_votes
from elicitation.models import Round
from elicitation.rounds.actions.lifecycle import open_round
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.facilitating import save_notes
from structure.actions import confirm_structure, record_choice
from structure.maths.graph import Link
from structure.proposing import explain_links
from structure.queries.cells import STAGE, cells_in, round_grids
from structure.queries.proposal import proposal_for
from variables.maths.grounds import Grounds

NEIGHBOUR = {0: 1, 1: 0, 2: 3, 3: 2}  # A dissenter's score, on the same side of being kept.
DISSENT_RATE = 0.15
DISPUTED_SCORES = (0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3)
OUTSIDE_RATE = 0.01
VOTED_ON = 4  # Of the disputed links, the first few are settled in the workshop.
STUBBORN = 4  # The last few stay disputed online, which leaves a live workshop its agenda.
NOTES = "Simulated notes: the room put the association down to causes that the two share."


def respond(round_: Round, person: int, chance: Random) -> Iterator[tuple[str, object]]:
    asked = set(round_.items.values_list("key", flat=True))
    cells = (cell for cell in cells_in(round_grids(round_)) if cell.key in asked)
    for place, cell in enumerate(cells):
        ends = [cell.cause.name, cell.effect.name]
        disputed = ends in content()["disputed"]
        link = candidates()[cell.effect.name]["causes"].get(cell.cause.name)
        score = link["strength"] if link else int(disputed)
        if disputed and (round_.number == 1 or ends in content()["disputed"][-STUBBORN:]):
            yield cell.key, DISPUTED_SCORES[(person + place) % len(DISPUTED_SCORES)]
        elif chance.random() < OUTSIDE_RATE:
            yield cell.key, OUTSIDE_EXPERTISE
        else:
            yield cell.key, NEIGHBOUR[score] if chance.random() < DISSENT_RATE else score


def hold_workshop(simulation: Simulation) -> None:
    by = simulation.by
    round_ = actions.draft_workshop(study=simulation.study, stage=STAGE, by=by)
    open_round(round_=round_, by=by)
    by_label = dict(round_.agenda.values_list("label", "key"))
    keys = [by_label[" → ".join(ends)] for ends in content()["disputed"]]
    for key in keys[:VOTED_ON]:
        actions.open_vote(round_=round_, keys=[key], by=by)
        cast_votes(round_)
        actions.close_vote(round_=round_, by=by)
    save_notes(round_=round_, key=keys[0], notes=NOTES, by=by)
    for key, park in zip(keys[VOTED_ON:], (True, False), strict=False):
        actions.go_to(round_=round_, keys=[key], by=by)
        actions.set_aside(round_=round_, park=park, by=by)
    simulation.finish(round_)


def complete(simulation: Simulation) -> None:
    study, by = simulation.study, simulation.by
    if simulation.is_under_way:
        simulation.hold_round(STAGE, respond)
    else:
        grounds = {Link(*ends): Grounds(text) for *ends, text in content()["rationales"]}
        explain_links(study=study, links=grounds, by=by)
        simulation.hold_round(STAGE, respond)
        hold_workshop(simulation)
    reason = "The panel agreed this link, and it adds only one question."
    if cut := proposal_for(study).selection.cut:
        record_choice(study=study, keep=cut, drop=(), reason=reason, by=by)
    confirm_structure(study=study, by=by)
