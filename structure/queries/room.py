"""A workshop under way, as it bears on the structure. Only closed votes are read."""

from collections import Counter
from dataclasses import replace

from elicitation.models import Round, Study, Workshop
from elicitation.models.round import State
from elicitation.rounds.queries.responses import counted
from elicitation.rounds.workshops.votes import decided
from structure.maths.consensus import SCORES, judged, replaces
from structure.maths.graph import Link
from structure.maths.selection import without_hidden_figures
from structure.queries.cells import STAGE
from structure.queries.proposal import Proposal


def workshop_under_way(study: Study) -> Round | None:
    """From when it opens until its results are worked out."""
    workshops = study.rounds.workshops().filter(stage=STAGE, snapshot__isnull=True)
    return workshops.exclude(state__in=[State.DRAFT, State.CANCELLED]).last()


def with_votes(proposal: Proposal, room: Round | None) -> Proposal:
    if room is None:
        return proposal
    cells, settings, outweighed = dict(proposal.cells), room.method, []
    cast = Counter((response.key, response.value) for response in counted(room))
    for key, vote in decided(room).items():
        if (link := proposal.link_keyed(key)) and link in cells:
            counts = vote.counts or [cast[key, score] for score in SCORES]
            later = judged(link, counts, settings, room.panel_size)
            if replaces(later, cells[link]):
                cells[link] = replace(later, hidden=bool(vote.code))
            else:
                outweighed.append(link)
    cells = without_hidden_figures(cells)
    return replace(proposal, cells=cells, settings=settings, outweighed=tuple(outweighed))


def links_under_discussion(proposal: Proposal, room: Round | None) -> list[Link]:
    workshop = Workshop.objects.filter(round=room).first() if room else None
    keys = workshop.keys if workshop else ()
    return [link for key in keys if (link := proposal.link_keyed(key))]
