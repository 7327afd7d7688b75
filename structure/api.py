"""Stage 2 in the REST API."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import OBJECT, STUDY, operation, route
from elicitation.maths.names import Names
from elicitation.models import Round, Study
from elicitation.people.permissions import Can
from elicitation.rounds.actions.outcomes import current_outcome
from elicitation.rounds.actions.setting_aside import SetAsideSerializer, keeping_answers
from structure import actions, proposing
from structure.files.proposed import listed_table
from structure.files.study import PROPOSED, proposed_in
from structure.maths.consensus import CellConsensus
from structure.queries.asking import link_grounds
from structure.queries.cells import STAGE, cells_in, pairs_by_role, round_grids
from structure.queries.proposal import DROP, KEEP, proposal_for
from structure.queries.snapshots import reported_figures
from structure.queries.status import is_confirmed

SHOWN = ("counts", "n", "median", "ipr", "score", "status", "kept", "reversals")


class LinkDecisionSerializer(serializers.Serializer):
    cause = serializers.CharField(max_length=200)
    effect = serializers.CharField(max_length=200)
    decision = serializers.ChoiceField([KEEP, DROP], allow_blank=True)
    reason = serializers.CharField(max_length=2000)


class ProposedLinkSerializer(serializers.Serializer):
    cause = serializers.CharField(max_length=200)
    effect = serializers.CharField(max_length=200)
    rationale = serializers.CharField(max_length=2000, allow_blank=True, default="")
    references = serializers.CharField(max_length=2000, allow_blank=True, default="")


class ProposedSerializer(serializers.Serializer):
    links = ProposedLinkSerializer(many=True)


class GridsSerializer(serializers.Serializer):
    grids = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(), min_length=2, max_length=2),
        max_length=144,
    )


@operation(Can.VIEW, gives=OBJECT)
def list_proposed(request: Request, study: Study) -> dict[str, Any]:
    """The `grids` that a round would ask, and the proposed `links`, each with its `proposer`."""
    proposal = proposal_for(study)
    context = proposal.context
    links = [
        link._asdict()
        | {name: getattr(listed, name) for name in ("rationale", "references", "proposer")}
        for listed in context.listed
        if (link := proposal.link_keyed(listed.key))
    ]
    grids = pairs_by_role(context.variables) if context.grids is None else context.grids
    return {"grids": grids, "links": links}


@operation(Can.EDIT, takes=ProposedSerializer)
def propose_links(request: Request, study: Study, links: list[dict[str, str]]) -> None:
    """Adds them to those already proposed."""
    rows = ([link[column] for column in PROPOSED.columns] for link in links)
    proposing.propose_table(study=study, table=listed_table(rows), by=request.user)


@operation(Can.VIEW, gives=ProposedSerializer())
def list_reasons(request: Request, study: Study) -> dict[str, Any]:
    """Every link that has a rationale or references."""
    return {"links": [link._asdict() | why._asdict() for link, why in link_grounds(study).items()]}


@operation(Can.EDIT, takes=ProposedSerializer)
def explain_links(request: Request, study: Study, links: list[dict[str, str]]) -> None:
    """Replaces the rationale and references of any links, without proposing them."""
    table = listed_table([link[column] for column in PROPOSED.columns] for link in links)
    names = Names(study.variables.values_list("name", flat=True))
    proposing.explain_links(study=study, links=proposed_in(table, names), by=request.user)


@operation(Can.EDIT, takes=GridsSerializer)
def choose_grids(request: Request, study: Study, grids: list[list[str]]) -> None:
    """Each is a category of causes and a category of effects."""
    proposing.choose_grids(study=study, grids=grids, by=request.user)


@operation(Can.VIEW, gives=OBJECT)
def list_links(request: Request, study: Study) -> dict[str, Any]:
    """The `links` that go forward, those left out of `cycles`, `confirmed`, and any `problems`."""
    proposal = proposal_for(study)
    return {
        "links": [link._asdict() for link in sorted(proposal.selection.links)],
        "cycles": [link._asdict() for link in proposal.selection.cycles],
        "confirmed": bool(is_confirmed(proposal, current_outcome(study, STAGE))),
        "problems": proposal.problems,
    }


@operation(Can.EDIT, takes=LinkDecisionSerializer)
def overrule_link(request: Request, study: Study, **choice: str) -> None:
    """A blank decision goes back to the panel's result."""
    actions.decide_link(study=study, by=request.user, **choice)


@operation(Can.EDIT, takes=SetAsideSerializer)
def confirm_structure(request: Request, study: Study, set_aside: bool) -> None:
    with keeping_answers(study, unless=set_aside):
        actions.confirm_structure(study=study, by=request.user)


def _shown(figures: CellConsensus | None) -> dict[str, Any] | None:
    if figures is None:
        return None
    names = ("status", "kept") if figures.hidden else SHOWN
    return dict.fromkeys(SHOWN) | {name: getattr(figures, name) for name in names}


def round_results(round_: Round) -> dict[str, Any]:
    figures = reported_figures(round_)
    links = [
        {"cause": c.cause.name, "effect": c.effect.name, "figures": _shown(figures.get(c.key))}
        for c in cells_in(round_grids(round_))
    ]
    return {"links": links}


urlpatterns = [
    route(STUDY + "links/", "links", get=list_links),
    route(STUDY + "links/proposed/", "proposed_links", get=list_proposed, post=propose_links),
    route(STUDY + "links/reasons/", "link_reasons", get=list_reasons, post=explain_links),
    route(STUDY + "links/grids/", "choose_grids", post=choose_grids),
    route(STUDY + "links/overrule/", "overrule_link", post=overrule_link),
    route(STUDY + "links/confirm/", "confirm_structure", post=confirm_structure),
]
