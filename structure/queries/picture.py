"""A proposal as it is drawn and costed, and trying other links without storing anything."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from elicitation.errors import InputError
from structure.maths.drawing import draw
from structure.maths.graph import Link, Structure
from structure.maths.selection import strength_order
from structure.queries.proposal import Proposal

MOST_IN_A_CLOSE_UP = 7  # Variables. With more, a projector's names shrink past reading.


def drawing_of(proposal: Proposal, highlight: Sequence[Link] = (), close_up: bool = False) -> str:
    """A highlighted link that is not kept is drawn dashed."""
    links, definitions = proposal.selection.links, proposal.chosen.definitions
    shown = tuple(dict.fromkeys([*links, *highlight]))
    hidden = set(proposal.selection.discarded).difference(*highlight)
    if close_up and highlight:
        shown = _neighbourhood(proposal, highlight)
        hidden = {v.name for v in definitions}.difference(*shown)
    try:
        Structure(definitions, shown)
    except InputError:  # A cycle, which the page lists among its problems if it is kept.
        return drawing_of(proposal, highlight[:-1], close_up) if highlight else ""
    if not shown:
        return ""
    scores = {link: proposal.score_of(link) for link in shown}
    return draw(
        [(v.name, v.category) for v in definitions if v.name not in hidden],
        [link if score is None else (*link, score) for link, score in scores.items()],
        _("The structure"),
        highlight=highlight,
        dashed=set(highlight) - set(links),
    )


def _neighbourhood(proposal: Proposal, discussed: Sequence[Link]) -> tuple[Link, ...]:
    """With the kept links nearby that fit: rival causes first, then the strongest."""
    ends, effects = {name for link in discussed for name in link}, {e for _cause, e in discussed}
    near = [link for link in proposal.selection.links if ends & {*link} and link not in discussed]
    near.sort(key=lambda link: (link.effect not in effects, -(proposal.score_of(link) or 0)))
    shown = list(discussed)
    for link in near:
        if len(ends.union(*shown, link)) <= MOST_IN_A_CLOSE_UP:
            shown.append(link)
    return tuple(shown)


def picture_of(
    proposal: Proposal, before: Proposal, discussed: Sequence[Link], close_up: bool = False
) -> dict[str, Any]:
    """The context of `structure/picture.html`. The first link under discussion is costed."""
    link = discussed[0] if discussed else None
    return {
        "drawing": drawing_of(proposal, discussed, close_up),
        "is_close_up": close_up and bool(discussed),
        "cost": proposal.cost,
        "change": proposal.cost - before.cost,
        "lost": proposal.selection.discarded,
        "outweighed": proposal.outweighed,
        "link": link,
        "link_is_kept": link in proposal.selection.links,
        "link_cost": link and proposal.cost_of_link(link),
    }


def tried(
    proposal: Proposal, keep: Collection[Link], drop: Collection[Link], strongest: int | None = None
) -> Proposal:
    """Asking for the strongest spares the team's links, and those from a serious condition."""
    trial = replace(proposal, trial=dict.fromkeys(keep, True) | dict.fromkeys(drop, False))
    if strongest is None:
        return trial
    serious = {variable.name for variable in proposal.chosen.definitions if variable.serious}
    scored = [trial.cells[link] for link in trial.selection.links if link in trial.cells]
    scored.sort(key=lambda cell: (*strength_order(cell), cell.link))
    weaker = [cell.link for cell in scored[strongest:]]
    out = [link for link in weaker if link.cause not in serious and not trial.wanted.get(link)]
    # Links that the limit on causes had cut would otherwise take the freed places.
    waiting = trial.selection.cut if out else ()
    return replace(trial, trial={**trial.trial, **dict.fromkeys([*out, *waiting], False)})
