"""What the editor's page draws."""

from typing import Any

from django.urls import reverse

from structure.maths.cycles import closing_links
from structure.maths.drawing.layout import WIDEST_TEXT, box_size, lay_out, wrap
from structure.maths.drawing.svg import LOOKS
from structure.queries.proposal import Proposal


def graph_of(proposal: Proposal) -> dict[str, Any]:
    variables = []
    for variable in proposal.chosen.definitions:
        lines, (_, fill, outline) = wrap(variable.name, WIDEST_TEXT), LOOKS[variable.category]
        look = {"lines": lines, "size": box_size(lines), "fill": fill, "outline": outline}
        variables.append({"name": variable.name, **look})
    return {"variables": variables, "links": proposal.selection.links}


def reason_pages(proposal: Proposal) -> dict[str, str]:
    """By its label, where the reasons for each saved link are read and changed."""
    study_id, rows = proposal.chosen.outcome.study_id, proposal.chosen.rows
    return {
        " → ".join(link): reverse("structure:reasons", args=[study_id, *(rows[n].pk for n in link)])
        for link in proposal.selection.links
    }


def tidy_positions(proposal: Proposal) -> dict[str, list[int]]:
    links = proposal.selection.links
    closing = set(closing_links(links, heirs={}))
    categories = {v.name: str(v.category) for v in proposal.chosen.definitions}
    boxes = lay_out(categories, [link for link in links if link not in closing]).boxes
    return {name: [*map(round, box.centre)] for name, box in boxes.items()}
